//! `coppice completions`: the completion script for a shell.

use std::io::{self, Write};

use anyhow::Result;
use clap::{Args, CommandFactory};
use clap_complete::Shell;

use crate::Cli;
use crate::status::{self, Status};

/// Print the script that completes commands and options in a shell
#[derive(Args)]
#[command(after_help = "\
Examples:
  coppice completions bash > ~/.local/share/bash-completion/completions/coppice
  coppice completions zsh > ~/.zfunc/_coppice
  coppice completions fish > ~/.config/fish/completions/coppice.fish")]
pub struct Completions {
    /// The shell that will read the script
    #[arg(ignore_case = true)]
    shell: Shell,
}

impl Completions {
    pub fn run(self) -> Result<Status> {
        // The generator panics if its writer fails, as a closed pipe does.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "coppice", &mut script);
        status::printed(io::stdout().write_all(&script))?;
        Ok(Status::Success)
    }
}

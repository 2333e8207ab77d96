//! The commands. Each module has its options, which are also its help, and a `run`.

mod completions;
mod render;

use anyhow::Result;
use clap::Subcommand;

use crate::status::Status;

#[derive(Subcommand)]
pub enum Command {
    Render(render::Render),
    Completions(completions::Completions),
}

impl Command {
    pub fn run(self) -> Result<Status> {
        match self {
            Command::Render(command) => command.run(),
            Command::Completions(command) => command.run(),
        }
    }
}

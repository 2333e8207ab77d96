//! The `coppice` command: one file for each command, over the library's public API.
//!
//! A command in `commands` says what to do with one page. `files` lists the pages, `input` reads
//! them, `batch` runs the command on each, and `output` and `destination` write what it makes.
//! Results go to standard output and messages to standard error.

mod accepting;
mod batch;
mod commands;
mod destination;
mod files;
mod filter;
mod findings;
mod hint;
mod ignore_rules;
mod input;
mod interrupt;
mod output;
mod page;
mod program;
mod rewriting;
mod status;
mod subject;
mod terminal;
mod unified_diff;
mod values;

use std::process::ExitCode;

use clap::Parser;

use crate::commands::Command;
use crate::status::Status;

/// A tree is many small allocations, at which this is faster than the system's allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Parse, query, rewrite, sanitize and distill HTML
#[derive(Parser)]
#[command(name = "coppice", version, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

const AFTER_HELP: &str = "\
Examples:
  coppice article --to markdown page.html
  coppice sanitize --out-dir clean/ uploads/
  coppice select 'a[href]' --attr href page.html
  coppice edit img --set-attr loading=lazy --in-place site/
  coppice apply migrate.toml --dry-run site/

Exit status:
  0  success
  1  `select` found nothing, `diff` or `compare` a difference, `check` a diagnostic,
     or `--check` a change
  2  an error";

fn main() -> ExitCode {
    let status = Cli::parse().command.run().unwrap_or_else(|error| status::report(&error));
    interrupt::settle();
    ExitCode::from(match status {
        Status::Success => 0,
        Status::Negative => 1,
        Status::Failure => 2,
    })
}

//! The commands. Each module has its options, which are also its help, and a `run`.

mod apply;
mod article;
mod check;
mod compare;
mod completions;
mod conflicts;
mod diff;
mod distill;
mod edit;
mod merge;
mod reconcile;
mod render;
mod sanitize;
mod select;

use anyhow::Result;
use clap::Subcommand;

use crate::status::Status;

#[derive(Subcommand)]
pub enum Command {
    Render(render::Render),
    Sanitize(sanitize::Sanitize),
    Distill(distill::Distill),
    Article(article::Article),
    Check(check::Check),
    Select(select::Select),
    #[command(mut_arg("records", |records| records.hide(true)))]
    Edit(Box<edit::EditCommand>),
    #[command(mut_arg("records", |records| records.hide(true)))]
    Apply(apply::Apply),
    Diff(diff::DiffPages),
    Merge(merge::MergePages),
    Reconcile(reconcile::Reconcile),
    Compare(compare::Compare),
    Completions(completions::Completions),
}

impl Command {
    pub fn run(self) -> Result<Status> {
        match self {
            Command::Render(command) => command.run(),
            Command::Sanitize(command) => command.run(),
            Command::Distill(command) => command.run(),
            Command::Article(command) => command.run(),
            Command::Check(command) => command.run(),
            Command::Select(command) => command.run(),
            Command::Edit(command) => command.run(),
            Command::Apply(command) => command.run(),
            Command::Diff(command) => command.run(),
            Command::Merge(command) => command.run(),
            Command::Reconcile(command) => command.run(),
            Command::Compare(command) => command.run(),
            Command::Completions(command) => command.run(),
        }
    }
}

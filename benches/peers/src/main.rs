//! Races Coppice against its peers.
//!
//! ```text
//! cargo run --release --manifest-path benches/peers/Cargo.toml -- [--only WORD] [--large FILE] [FOLDER]
//! ```
//!
//! `FOLDER` holds the pages for the whole-page jobs, and `FILE` is the page for the editing ones.
//! Without a folder the pages are generated, and without a file the largest page is used.

mod content;
mod corpus;
mod edits;
mod folder;
mod heap;
mod keystrokes;
mod race;
mod rewrite;
mod scale;
mod select;
mod versions;
mod whole_pages;

use std::path::PathBuf;

use clap::Parser;

use corpus::Corpus;

#[derive(Parser)]
struct Arguments {
    /// A folder of HTML pages in UTF-8.
    folder: Option<PathBuf>,
    /// The page to edit.
    #[arg(long, value_name = "FILE")]
    large: Option<PathBuf>,
    /// Runs only the jobs whose name holds this word.
    #[arg(long, value_name = "WORD", default_value = "")]
    only: String,
}

/// A job's name, and the function that measures it and prints its rows.
type Job = (&'static str, fn(&Corpus));

const JOBS: &[Job] = &[
    ("parse", whole_pages::parse),
    ("sanitize", whole_pages::sanitize),
    ("markdown", content::markdown),
    ("article", content::article),
    ("render", whole_pages::render),
    ("heap", whole_pages::heap),
    ("edit", edits::edit),
    ("keystroke", keystrokes::keystroke),
    ("pass", edits::pass),
    ("rewrite", rewrite::rewrite),
    ("write-back", edits::write_back),
    ("select", select::select),
    ("diff", versions::diff),
    ("merge", versions::merge),
    ("history", versions::history),
    ("scale", scale::scale),
    ("folder", folder::folder),
];

fn main() -> anyhow::Result<()> {
    let arguments = Arguments::parse();
    let corpus = Corpus::load(arguments.folder.as_deref(), arguments.large.as_deref())?;
    println!("{} pages, {:.1} MB", corpus.pages.len(), corpus.bytes() as f64 / 1e6);
    for (name, job) in JOBS.iter().filter(|(name, _)| name.contains(&arguments.only)) {
        println!("\n{name}");
        job(&corpus);
    }
    Ok(())
}

//! Fits the model behind `Html::article`, and scores the result.
//!
//! The data is Murrough Foley's WCXB benchmark (CC BY 4.0): a folder of gzipped pages, with their
//! labels in `truth.json.gz`. A quarter of its sites are held out, and are never fitted on.

mod corpus;
mod fit;
mod labels;
mod score;
mod table;
mod train;

use std::path::PathBuf;

use anyhow::Result;
use clap::{Parser, ValueEnum};

#[derive(Parser)]
#[command(about)]
struct Options {
    job: Job,
    /// The folder of labelled pages
    folder: PathBuf,
}

#[derive(Clone, Copy, ValueEnum)]
enum Job {
    /// Fit on the tuning sites, and write src/content/article/model/weights.txt
    Fit,
    /// Cross-validate on the tuning sites, to judge a change of features
    Validate,
    /// Score the library as it was built, on the tuning sites
    ScoreTuning,
    /// Score the library as it was built, on the held-out sites
    ScoreHeldOut,
}

fn main() -> Result<()> {
    let Options { job, folder } = Options::parse();
    let pages = corpus::load(&folder, matches!(job, Job::ScoreHeldOut))?;
    match job {
        Job::Fit => {
            let examples = fit::examples(&pages)?;
            let model = fit::fit(&examples.iter().collect::<Vec<_>>());
            let path =
                concat!(env!("CARGO_MANIFEST_DIR"), "/../../src/content/article/model/weights.txt");
            std::fs::write(path, table::write(&model, &examples[0].sample))?;
        }
        Job::Validate => fit::cross_validate(&fit::examples(&pages)?),
        Job::ScoreTuning | Job::ScoreHeldOut => score::report(&pages)?,
    }
    Ok(())
}

//! `coppice article`: a page's main content, with what is known about it.

use std::io::Write;

use anyhow::{Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueHint};
use coppice_html::{ArticleField, ArticleJsonOptions, ArticleOptions, Html, Node};

use crate::batch::{Batch, Out, Page, Purpose, RecordForm};
use crate::output::{Format, OutputOptions};
use crate::status::Status;
use crate::values;

/// Find each page's main content, with its kind, title, authors, date and other metadata
///
/// The title goes on top of HTML and Markdown. Text is the content alone, and JSON is one line
/// for each page, which names its file or URL.
#[derive(Args)]
#[command(after_help = "\
Examples:
  coppice article --to markdown page.html
  coppice article --base https://example.org/post --to json page.html
  coppice article --to json --fields title,markdown crawl.warc.gz
  coppice article --to text --out-dir text/ saved/")]
pub struct Article {
    /// Resolve the URLs of links and images against this one, for pages that bring none from a crawl
    #[arg(long, value_name = "URL", value_parser = values::base_url, value_hint = ValueHint::Url)]
    base: Option<String>,

    /// Write JSON with these fields alone, beside the page's file and URL
    #[arg(long, value_name = "a,b", value_delimiter = ',', value_parser = fields(), ignore_case = true)]
    #[arg(help_heading = "Output")]
    fields: Vec<ArticleField>,

    #[command(flatten)]
    output: OutputOptions,
    #[command(flatten)]
    batch: Batch,
}

impl Article {
    pub fn run(mut self) -> Result<Status> {
        if !self.fields.is_empty() && self.output.to == Format::Html {
            self.output.to = Format::Json;
        }
        let is_json = self.output.to == Format::Json;
        ensure!(is_json || self.fields.is_empty(), "--fields needs --to json");
        let mut json = ArticleJsonOptions::default().spans(self.output.spans);
        if !self.fields.is_empty() {
            json = json.fields(self.fields.iter().copied());
        }
        if self.fields.contains(&ArticleField::Markdown) {
            json = json.markdown(self.output.take_markdown());
        }
        let mut plan = self.batch.plan(Purpose::Convert, self.output.extension()?)?;
        if is_json {
            plan.record_form = Some(RecordForm::Members);
        }
        self.batch.run(plan, |page: &Page, out: &mut Out| {
            let base = page.base(self.base.as_deref());
            let options =
                base.into_iter().try_fold(ArticleOptions::default(), ArticleOptions::base)?;
            let article = self.batch.input.parse(page)?.article(&options);
            match (self.output.to, article.title()) {
                (Format::Json, _) => {
                    let json = page
                        .origin
                        .url()
                        .into_iter()
                        .fold(json.clone(), ArticleJsonOptions::fetched_from);
                    out.write_all(article.to_json(&json).as_bytes())?;
                }
                (Format::Text, _) | (_, None) => self.output.write(article.content(), out)?,
                (_, Some(title)) => self.output.write(&titled(article.content(), title), out)?,
            }
            Ok(Status::Success)
        })
    }
}

fn fields() -> impl TypedValueParser<Value = ArticleField> {
    PossibleValuesParser::new(ArticleField::ALL.iter().map(|field| field.name()))
        .try_map(|name| name.parse())
}

fn titled(content: &Html, title: &str) -> Html {
    let (root, headline) = (content.document(), Node::element("h1").with_child(title));
    Html::from_document(root.with_children([&headline].into_iter().chain(root.children())))
}

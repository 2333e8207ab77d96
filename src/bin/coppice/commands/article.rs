//! `coppice article`: a page's main content, with what is known about it.

use std::io::Write;

use anyhow::Result;
use clap::{Args, ValueHint};
use coppice_html::{ArticleOptions, Html, Node};
use serde_json::Value;

use crate::batch::{Batch, Out, Page, Purpose};
use crate::output::{Format, OutputOptions};
use crate::status::Status;
use crate::values;

/// Find each page's main content, with its title, byline, date, language and URL
///
/// The title goes on top of HTML and Markdown. Text is the content alone, and JSON has everything.
#[derive(Args)]
#[command(after_help = "\
Examples:
  coppice article --to markdown page.html
  coppice article --base https://example.org/post --to json page.html
  coppice article --to text --out-dir text/ saved/")]
pub struct Article {
    /// Resolve the URLs of links and images against this one
    #[arg(long, value_name = "URL", value_parser = values::base_url, value_hint = ValueHint::Url)]
    base: Option<String>,

    #[command(flatten)]
    output: OutputOptions,
    #[command(flatten)]
    batch: Batch,
}

impl Article {
    pub fn run(self) -> Result<Status> {
        let options = self.base.iter().fold(ArticleOptions::default(), ArticleOptions::base);
        let job = |page: &Page, out: &mut Out| {
            let article = self.batch.input.parse(page.source.text())?.article(&options);
            match (self.output.to, article.title()) {
                (Format::Json, _) => self.write_json(&article, out)?,
                (Format::Text, _) | (_, None) => self.output.write(article.content(), out)?,
                (_, Some(title)) => self.output.write(&titled(article.content(), title), out)?,
            }
            Ok(Status::Success)
        };
        self.batch.run(self.batch.plan(Purpose::Convert, self.output.extension()?)?, job)
    }

    fn write_json(&self, article: &coppice_html::Article, out: &mut Out) -> Result<()> {
        let content = article.content();
        let (text, html) = (content.to_text(), content.to_html());
        let fields = [
            ("title", article.title()),
            ("byline", article.byline()),
            ("date", article.date()),
            ("language", article.language()),
            ("url", article.url()),
            ("text", Some(&*text)),
            ("html", Some(&*html)),
        ];
        let fields = fields.map(|(key, value)| format!("\"{key}\":{}", Value::from(value)));
        // The tree has a writer of its own, which reaches any depth.
        let tree = self.output.render(content, content.document());
        Ok(writeln!(out, "{{{},\"content\":{tree}}}", fields.join(","))?)
    }
}

fn titled(content: &Html, title: &str) -> Html {
    let (root, headline) = (content.document(), Node::element("h1").with_child(title));
    Html::from_document(root.with_children([&headline].into_iter().chain(root.children())))
}

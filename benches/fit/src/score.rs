//! Scoring the library's content and metadata against the labels.

use std::collections::BTreeMap;

use anyhow::Result;
use coppice_html::PageKind;

use crate::corpus::Page;
use crate::labels::{f1, words};

/// The means of some measures, for each kind of page and for all.
#[derive(Default)]
pub struct Means(BTreeMap<String, BTreeMap<&'static str, (f32, usize)>>);

impl Means {
    pub fn add(&mut self, kind: PageKind, measures: &[(&'static str, f32)]) {
        for group in [kind.to_string(), "whole".into()] {
            let sums = self.0.entry(group).or_default();
            for &(name, value) in measures {
                let (sum, count) = sums.entry(name).or_default();
                (*sum, *count) = (*sum + value, *count + 1);
            }
        }
    }

    pub fn print(&self) {
        for (group, sums) in &self.0 {
            let means = sums.iter().map(|(name, (sum, count))| {
                format!("  {name} {:.3} ({count:3})", sum / *count as f32)
            });
            println!("{group:14}{}", means.collect::<String>());
        }
    }
}

/// Prints F1, and how often the kind and each labelled field are right. Pages are read without
/// their URLs.
pub fn report(pages: &[Page]) -> Result<()> {
    let mut means = Means::default();
    for page in pages {
        let article = page.parse()?.article(&Default::default());
        let f1 = f1(words(&article.content().to_text()).iter(), &words(&page.text));
        let rate = |is_right: bool| f32::from(u8::from(is_right));
        let band =
            if article.confidence() < 0.7 { "F1 if confidence < 0.7" } else { "F1 otherwise" };
        means
            .add(page.kind, &[("F1", f1), (band, f1), ("kind", rate(article.kind() == page.kind))]);
        let day = page.date.as_deref().map(|date| date.get(..10).unwrap_or(date));
        for (name, label, found) in [
            ("title", page.title.as_deref(), article.title()),
            ("author", page.author.as_deref(), article.byline()),
            ("date", day, article.iso_date()),
        ] {
            if let Some(label) = label.filter(|label| !label.is_empty()) {
                means.add(page.kind, &[(name, rate(found.map(words) == Some(words(label))))]);
            }
        }
    }
    means.print();
    Ok(())
}

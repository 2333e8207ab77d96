//! The pages of scrapinghub/article-extraction-benchmark, by its measure: precision and recall over
//! runs of four words, each averaged over the pages.

use std::collections::HashMap;

use crate::article::articles;
use crate::support;

fn shingles(text: &str) -> HashMap<Vec<&str>, usize> {
    let is_gap = |c: char| !c.is_alphanumeric() && c != '_';
    let words: Vec<&str> = text.split(is_gap).filter(|word| !word.is_empty()).collect();
    let mut counts = HashMap::new();
    for run in words.windows(words.len().clamp(1, 4)) {
        *counts.entry(run.to_vec()).or_default() += 1;
    }
    counts
}

#[test]
#[ignore = "needs the outside data"]
fn the_text_matches_what_people_labelled() {
    let truth = support::json(&support::page("articles/truth.json"));
    let truth = truth.as_object().unwrap();
    let mut sums = [(0.0, 0.0); 2];
    for (name, labelled) in truth {
        let wanted = shingles(labelled["text"].as_str().unwrap());
        let found = articles(&support::page(&format!("articles/{name}")));
        for (article, (precision, recall)) in found.iter().zip(&mut sums) {
            let text = article.content().to_text();
            let found = shingles(&text);
            let right: usize =
                found.iter().map(|(run, &n)| n.min(*wanted.get(run).unwrap_or(&0))).sum();
            *precision += right as f64 / found.values().sum::<usize>().max(1) as f64;
            *recall += right as f64 / wanted.values().sum::<usize>() as f64;
        }
    }
    for (precision, recall) in sums {
        let f1 = 2.0 * precision * recall / (precision + recall) / truth.len() as f64;
        let [precision, recall] = [precision, recall].map(|sum| sum / truth.len() as f64);
        println!("precision {precision:.3}, recall {recall:.3}, F1 {f1:.3}");
        assert!(f1 >= 0.96, "F1 is {f1:.3}");
    }
}

#[test]
#[ignore = "needs the outside data"]
fn every_page_has_content_whose_words_are_its_own() {
    for (name, source) in support::pages() {
        for article in articles(&source) {
            let content = article.content();
            assert!(!content.to_text().is_empty(), "{name}");
            for node in content.walk().filter(|node| node.is_text()) {
                let written = content.span(node).map(|span| &source[span.bytes()]);
                if let Some(written) = written.filter(|text| !text.contains(['&', '<', '\r'])) {
                    assert_eq!(node.as_text().map(str::trim), Some(written.trim()), "{name}");
                }
            }
        }
    }
}

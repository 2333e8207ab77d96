//! `to_sanitized_html` builds no tree, and must give what the clean tree would.

use coppice_html::{Html, SanitizeOptions};
use proptest::prelude::*;

use crate::support::{self, markup::markup, policy::policy};

#[track_caller]
fn check(source: &str, policy: &SanitizeOptions) {
    for page in [Html::parse(source), Html::parse_standard(source).unwrap()] {
        assert_eq!(page.to_sanitized_html(policy), page.sanitize(policy).to_html(), "{source:?}");
    }
}

#[test]
fn what_unwrapping_brings_together_is_written_alike() {
    let deep = "<div>".repeat(70) + "x<b>y";
    for source in ["<pre><x-y>\na", "<pre><!---->\n\na", "<p><marquee><p>a", "&<x-y>amp;", &deep] {
        check(source, &SanitizeOptions::default());
    }
}

proptest! {
    #![proptest_config(support::seeded(1000))]

    #[test]
    fn it_equals_the_html_of_the_clean_tree(source in markup(), policy in policy()) {
        check(&source, &policy);
        check(&source, &policy.separate_blocks(false).escape_unlisted(false));
        check(&source, &SanitizeOptions::default().comments(true));
    }
}

#[test]
#[ignore = "needs COPPICE_TEST_DATA"]
fn it_equals_that_on_real_pages() {
    support::pages().iter().for_each(|(_, source)| check(source, &SanitizeOptions::default()));
}

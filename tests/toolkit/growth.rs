//! Every whole-page job on every worst-case shape allocates in proportion to its input.

use allocation_counter::measure;
use coppice_html::{Edit, Html, diff};

use crate::support::PARSERS;
use crate::support::shapes::{LINEAR, expand};

type Job = (&'static str, fn(&Html));

const JOBS: &[Job] = &[
    ("html", |page| drop(page.to_html())),
    ("text", |page| drop(page.to_text())),
    ("markdown", |page| drop(page.to_markdown())),
    ("json", |page| drop(page.to_json_with_spans())),
    ("sanitize", |page| drop(page.sanitize_with_report(&Default::default()))),
    ("distill", |page| drop(page.distill(&Default::default()))),
    ("article", |page| drop(page.article(&Default::default()))),
    ("select", |page| page.select("* :has(b), * ~ :nth-last-child(odd)").unwrap().for_each(drop)),
    ("edit", |page| drop(marked(page).to_source())),
    ("diff", |page| drop(diff(page, &marked(page)))),
];

fn marked(page: &Html) -> Html {
    page.rewrite("*", |_| Edit::set_attribute("k", "v")).unwrap()
}

/// A buffer that doubles may end twice as large as it needs to be. A square would give 64 times.
#[test]
fn eight_times_the_input_takes_at_most_sixteen_times_the_memory() {
    let mut steep = Vec::new();
    for (shape, parse) in LINEAR.iter().flat_map(|shape| PARSERS.map(|parse| (shape, parse))) {
        let sources = [125, 1000].map(|count| expand(shape, count));
        let pages = sources.each_ref().map(|source| parse(source));
        let parsing = sources.each_ref().map(|source| measure(|| drop(parse(source))));
        let others = JOBS
            .iter()
            .map(|(name, job)| (*name, pages.each_ref().map(|page| measure(|| job(page)))));
        for (name, [small, large]) in [("parse", parsing)].into_iter().chain(others) {
            if large.bytes_total > 16 * small.bytes_total {
                let (small, large, dialect) =
                    (small.bytes_total, large.bytes_total, pages[0].dialect());
                steep
                    .push(format!("{name} of {shape:?}, {dialect:?}: {small} bytes, then {large}"));
            }
        }
    }
    assert!(steep.is_empty(), "{steep:#?}");
}

//! Every whole-page job on every worst-case shape allocates and works in proportion to its input.

use std::process::Command;
use std::{env, fs};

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
    ("edit", |page| drop(marked(page).to_source_lossy())),
    ("refresh", |page| drop(marked(page).refresh_spans())),
    ("diagnostics", |page| _ = page.diagnostics()),
    ("follow", |page| {
        let edited = marked(page);
        // The answer is a path, so nodes deep in the tree cost more by nature.
        let near_top = page.select(":root > * > *, :root").unwrap();
        near_top.for_each(|found| drop(edited.follow(page, found.node())));
    }),
    ("diff", |page| drop(diff(page, &marked(page)))),
];

fn marked(page: &Html) -> Html {
    page.rewrite("*", |_| Edit::set_attribute("k", "v")).unwrap()
}

/// With its tree, which would otherwise count towards the first job that needs it.
fn built(page: Html) -> Html {
    page.document();
    page
}

/// A buffer that doubles may end twice as large as it needs to be. A square would give 64 times.
#[test]
fn eight_times_the_input_takes_at_most_sixteen_times_the_memory() {
    let mut steep = Vec::new();
    for (shape, parse) in LINEAR.iter().flat_map(|shape| PARSERS.map(|parse| (shape, parse))) {
        let sources = [125, 1000].map(|count| expand(shape, count));
        let pages = sources.each_ref().map(|source| built(parse(source)));
        let parsing = sources.each_ref().map(|source| measure(|| drop(built(parse(source)))));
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

/// Marks the work whose instructions Callgrind counts, and writes to a file of their own.
#[inline(never)]
fn counted_work(work: &dyn Fn()) {
    work();
    std::hint::black_box(());
}

/// Allocations miss quadratic work that allocates nothing, such as a search. So this test runs itself
/// under Callgrind, which counts instructions and gives the same count on a busy machine.
#[test]
#[ignore = "needs Valgrind"]
fn four_times_the_input_takes_at_most_seven_times_the_steps() {
    const NAME: &str = "toolkit::growth::four_times_the_input_takes_at_most_seven_times_the_steps";
    let is_counted = env::var_os("COPPICE_COUNTING_STEPS").is_some();
    let mut names = Vec::new();
    for (shape, parser) in LINEAR.iter().flat_map(|shape| [(shape, 0), (shape, 1)]) {
        let jobs = ["parse"].into_iter().chain(JOBS.iter().map(|(name, _)| *name));
        names.extend(jobs.map(|name| format!("{name} of {shape:?}, parser {parser}")));
        if is_counted {
            let sources = [250, 1000].map(|count| expand(shape, count));
            let pages = sources.each_ref().map(|source| built(PARSERS[parser](source)));
            sources
                .iter()
                .for_each(|source| counted_work(&|| drop(built(PARSERS[parser](source)))));
            for (_, job) in JOBS {
                pages.iter().for_each(|page| counted_work(&|| job(page)));
            }
        }
    }
    if is_counted {
        return;
    }

    let folder = tempfile::tempdir().unwrap();
    let output = Command::new("valgrind")
        .args(["--tool=callgrind", "--zero-before=parsing::toolkit::growth::counted_work"])
        .arg("--dump-after=parsing::toolkit::growth::counted_work")
        .arg(format!("--callgrind-out-file={}", folder.path().join("steps").display()))
        .arg(env::current_exe().unwrap())
        .args([NAME, "--exact", "--ignored"])
        .env("COPPICE_COUNTING_STEPS", "1")
        .output()
        .expect("valgrind is installed");
    assert!(output.status.success(), "{output:?}");
    let steps = |dump: usize| -> u64 {
        let text = fs::read_to_string(folder.path().join(format!("steps.{dump}"))).unwrap();
        text.lines().find_map(|line| line.strip_prefix("summary: ")?.parse().ok()).unwrap()
    };
    let counts =
        names.iter().zip(0..).map(|(name, at)| (name, steps(2 * at + 1), steps(2 * at + 2)));
    let steep: Vec<_> = counts.filter(|&(_, small, large)| large > 7 * small).collect();
    assert!(steep.is_empty(), "{steep:#?}");
}

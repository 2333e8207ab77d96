//! The standard parser against html5ever. Where they differ, a row of [`DEPARTURES`] says which
//! rule of the Standard decides it.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use coppice_html::standard::{self, DocumentMode, FragmentContext, ParseOptions, ScriptingMode};
use coppice_html::syntax::Namespace;
use coppice_html::testing::{Generator, Source};
use coppice_html::{Dialect, Html, Node, diff};
use html5ever::tendril::TendrilSink;
use html5ever::{ParseOpts, QualName};
use quickcheck::Arbitrary;

use crate::differential::departures::{DEPARTURES, Departure};
use crate::differential::sink::Sink;
use crate::support;

/// How a source is read: as a document, or as the content of an element.
#[derive(Clone, Copy, Debug)]
struct Setting {
    context: Option<(Namespace<'static>, &'static str)>,
    scripting: bool,
}

const DOCUMENT: Setting = Setting { context: None, scripting: true };

#[rustfmt::skip]
const CONTEXTS: &[&str] = &[
    "body", "caption", "colgroup", "div", "frameset", "head", "html", "noscript", "p", "plaintext", "script",
    "select", "style", "table", "tbody", "td", "template", "textarea", "tr", "svg svg", "svg desc", "math math",
    "math mi", "math annotation-xml",
];

impl Setting {
    fn inside(context: &'static str) -> Setting {
        let context = match context.split_once(' ') {
            Some(("svg", name)) => (Namespace::Svg, name),
            Some((_, name)) => (Namespace::MathMl, name),
            None => (Namespace::Html, context),
        };
        Setting { context: Some(context), ..DOCUMENT }
    }

    fn ours(self, source: &str) -> (Html, DocumentMode) {
        let mode = if self.scripting { ScriptingMode::Inert } else { ScriptingMode::Disabled };
        let options = ParseOptions::default().scripting_mode(mode);
        let Some((namespace, name)) = self.context else {
            let parsed = standard::parse(source, &options).unwrap();
            // html5ever, like the DOM, does not tell a missing identifier from an empty one.
            let page = parsed.html().map(|node| match node.as_doctype() {
                Some(doctype) => {
                    let ids = [doctype.public_id(), doctype.system_id()];
                    let [public, system] = ids.map(|id| id.or(Some("")));
                    Node::doctype(doctype.name(), public, system)
                }
                None => node.clone(),
            });
            return (page, parsed.document_mode());
        };
        let parsed =
            standard::parse_fragment(source, &FragmentContext::new(namespace, name), &options);
        (parsed.unwrap().html().clone(), DocumentMode::NoQuirks)
    }

    fn theirs(self, source: &str) -> (Html, DocumentMode) {
        let mut options = ParseOpts::default();
        options.tokenizer.discard_bom = false;
        options.tree_builder.scripting_enabled = self.scripting;
        let (root, mode) = match self.context {
            None => html5ever::parse_document(Sink::new(), options).one(source),
            Some((namespace, name)) => {
                let name = QualName::new(None, namespace.uri().into(), name.into());
                let parser =
                    html5ever::parse_fragment(Sink::new(), options, name, vec![], self.scripting);
                let (root, mode) = parser.one(source);
                (Node::document(root.children()[0].children()), mode)
            }
        };
        (Html::from_document(root.with_dialect(Dialect::Standard)), mode)
    }

    fn agree(self, source: &str) -> bool {
        self.ours(source) == self.theirs(source)
    }

    /// The departure that explains why the parsers differ on `source`, or else a report. The source
    /// is shrunk first, so that a departure cannot excuse an input that merely mentions its tags.
    fn explain(self, source: &str) -> Result<&'static Departure, String> {
        // Instructions are too common to shrink each time, and would hide other differences.
        let source = source.replace("<?", "<!?");
        if self.agree(&source) {
            return Ok(&DEPARTURES[0]);
        }
        let smaller = |source: &Source| {
            source.shrink().find(|Source(source)| !source.contains("<?") && !self.agree(source))
        };
        let Source(source) = std::iter::successors(Some(Source(source)), smaller).last().unwrap();
        let context = self.context.map(|(_, name)| format!("^<{name}>")).unwrap_or_default();
        let signs = (context + &source).to_ascii_lowercase();
        let is_shown = |any: &&str| any.split('|').any(|sign| signs.contains(sign));
        let (ours, theirs) = (self.ours(&source), self.theirs(&source));
        let report = format!("{source:?} {self:?}\n    ours: {ours:?}\n  theirs: {theirs:?}");
        let found = DEPARTURES.iter().find(|departure| departure.signs.iter().all(is_shown));
        found.ok_or(report)
    }
}

#[test]
fn each_departure_is_real_and_we_follow_the_standard() {
    for Departure { rule, context, source, expected, .. } in DEPARTURES {
        let setting = Setting::inside(context);
        assert_eq!(setting.ours(source).0.to_html(), *expected, "{rule}");
        assert!(!setting.agree(source), "html5ever now agrees: {rule}");
        assert_eq!(setting.explain(source).map(|found| found.rule), Ok(*rule));
    }
}

fn check_generated(seeds: Range<usize>) {
    let generators = [10, 25, 60].map(|size| Generator::default().size(size));
    let (mut counts, mut reports) = (BTreeMap::new(), BTreeSet::new());
    for seed in seeds {
        let source = generators[seed % 3].source(seed as u64);
        let setting = match seed % 4 {
            0 => Setting::inside(CONTEXTS[seed / 12 % CONTEXTS.len()]),
            _ => DOCUMENT,
        };
        let setting = Setting { scripting: seed % 5 > 0, ..setting };
        if !setting.agree(&source) {
            match setting.explain(&source) {
                Ok(departure) => *counts.entry(departure.source).or_insert(0) += 1,
                Err(report) => drop(reports.insert(report)),
            }
        }
    }
    println!("inputs that meet each departure: {counts:#?}");
    assert!(reports.is_empty(), "{}", Vec::from_iter(reports).join("\n"));
}

#[test]
fn generated_inputs_give_the_same_trees() {
    check_generated(0..1_000);
}

#[test]
#[ignore = "is slow in a debug build"]
fn many_generated_inputs_give_the_same_trees() {
    check_generated(0..200_000);
}

#[test]
#[ignore = "needs the pages of COPPICE_TEST_DATA"]
fn real_pages_give_the_same_trees() {
    for (name, source) in support::pages() {
        let source = source.replace("<?", "<!?");
        for setting in [DOCUMENT, Setting { scripting: false, ..DOCUMENT }] {
            let (ours, theirs) = (setting.ours(&source), setting.theirs(&source));
            assert!(ours == theirs, "{name}:\n{}", diff(&theirs.0, &ours.0));
        }
    }
}

//! What most transforms should do, each as a [`Comparison`] that is ready to run.
//!
//! A transform that returns an error or panics breaks every law.
//!
//! ```
//! use coppice_html::testing::laws;
//! use coppice_html::{Edit, Html};
//!
//! let mark = |page: &Html| page.rewrite("a", |_| Edit::add_class("link"));
//! laws::idempotent(mark).cases(200).assert();
//! laws::changes_only("a", mark)?.cases(200).assert();
//!
//! let wrap = |page: &Html| page.rewrite("hr", |_| Edit::wrap(coppice_html::Node::element("div")));
//! assert_eq!(laws::idempotent(wrap).run().unwrap().input().to_html(), "<hr>");
//! # Ok::<(), coppice_html::select::SelectorError>(())
//! ```

use super::check::{Check, Evidence, Rules, Trial, are_alike, are_same};
use super::output::{self, Outcome, RawOutput, without_source};
use super::{Comparison, Output};
use crate::diff::{Display, Layout};
use crate::select::{Selector, SelectorError, ToSelector};
use crate::syntax::is_raw_element;
use crate::tree::{AddressSet, Cursor, Edge, Splicer, Traverse, walk_nodes};
use crate::{Html, Node};

/// Running the transform on its own output changes nothing.
pub fn idempotent<'a, O: Output>(transform: impl Fn(&Html) -> O + 'a) -> Comparison<'a> {
    let fault = "is not idempotent";
    law("idempotent(transform)", fault, ["once", "twice"], Evidence::Trees, move |page, rules| {
        let once = output::run(&transform, page);
        let twice = (once.clone().and_then(|once| once.into_page(page.dialect(), rules)))
            .and_then(|once| output::run(&transform, &once));
        let outcomes = RawOutput::read_both([once, twice], page.dialect(), rules);
        judge(outcomes, |once, twice| are_same(once, twice, rules.options))
    })
}

/// The output, written as HTML and parsed again, is the same tree. An input that does not survive
/// that itself, as some standard trees do not, is passed over.
pub fn survives_reparse<'a, O: Output>(transform: impl Fn(&Html) -> O + 'a) -> Comparison<'a> {
    let fault = "makes a tree that parses differently";
    law(
        "survives_reparse(transform)",
        fault,
        ["output", "reparsed"],
        Evidence::Trees,
        move |page, rules| {
            let reparse = |page: &Html| {
                RawOutput::Markup(page.to_html())
                    .into_page(page.dialect(), rules)
                    .map(without_source)
            };
            let output = apply(&transform, page, rules);
            let reparsed = output.clone().and_then(|output| reparse(&output));
            judge([output, reparsed], |output, reparsed| {
                are_alike(output, reparsed, rules.options) || reparse(page).as_ref() != Ok(page)
            })
        },
    )
}

/// The output has the input's text, in the same order. Scripts and style sheets are not text. Words
/// that a line break or the edge of a block kept apart must stay apart.
pub fn keeps_text<'a, O: Output>(transform: impl Fn(&Html) -> O + 'a) -> Comparison<'a> {
    law(
        "keeps_text(transform)",
        "changes the text",
        BEFORE_AND_AFTER,
        Evidence::Texts,
        move |page, rules| {
            judge([Ok(page.clone()), apply(&transform, page, rules)], |before, after| {
                are_alike(&text_of(before), &text_of(after), rules.options)
            })
        },
    )
}

/// All that lies outside the elements that `selector` matches stays exactly as it is. Anything may
/// take a match's place, so the transform can change, remove or wrap it, or insert beside it.
///
/// # Errors
///
/// If `selector` is not valid.
pub fn changes_only<'a, O: Output>(
    selector: &(impl ToSelector + ?Sized),
    transform: impl Fn(&Html) -> O + 'a,
) -> Result<Comparison<'a>, SelectorError> {
    let selector = selector.to_selector()?;
    let call = format!("changes_only({:?}, transform).unwrap()", selector.to_string());
    let fault = format!("changes more than `{selector}`");
    Ok(law(&call, &fault, BEFORE_AND_AFTER, Evidence::Verdict, move |page, rules| {
        judge([Ok(page.clone()), apply(&transform, page, rules)], |before, after| {
            // Each match becomes a comment that occurs nowhere else, and stands for any markup.
            let (markup, mut hole) = (before.to_html(), String::from("hole"));
            while markup.contains(&hole) {
                hole = hole.repeat(2);
            }
            let pattern = with_matches_replaced(before, &selector, &Node::comment(&hole));
            matches_pattern(&after.to_html(), &pattern.to_html(), &format!("<!--{hole}-->"))
        })
    }))
}

/// A node that the transform leaves as it was is the very same node, and not a copy. Diffs, undo
/// and memory all depend on that.
pub fn shares_unchanged<'a, O: Output>(transform: impl Fn(&Html) -> O + 'a) -> Comparison<'a> {
    let fault = "copies a node that it does not change";
    law(
        "shares_unchanged(transform)",
        fault,
        BEFORE_AND_AFTER,
        Evidence::Verdict,
        move |page, rules| {
            judge([Ok(page.clone()), apply(&transform, page, rules)], |before, after| {
                !has_copy(before.document(), after.document())
            })
        },
    )
}

const BEFORE_AND_AFTER: [&str; 2] = ["before", "after"];

fn law<'a>(
    call: &str,
    fault: &str,
    labels: [&'static str; 2],
    evidence: Evidence,
    test: impl Fn(&Html, Rules<'_>) -> Trial + 'a,
) -> Comparison<'a> {
    let (headline, law_call) = (format!("the transform {fault}"), Some(call.into()));
    Comparison::of(Check {
        headline,
        labels,
        law_call,
        evidence,
        test: Box::new(test),
        old_again: None,
    })
}

fn apply<O: Output>(transform: impl Fn(&Html) -> O, page: &Html, rules: Rules<'_>) -> Outcome {
    output::run(transform, page)?.into_page(page.dialect(), rules)
}

/// A law is kept if both outcomes are pages, of which it `holds`.
fn judge(outcomes: [Outcome; 2], holds: impl Fn(&Html, &Html) -> bool) -> Trial {
    let holds = matches!(&outcomes, [Ok(first), Ok(second)] if holds(first, second));
    Trial { outcomes, holds }
}

/// All of a page's text, as a page with one node. A line that ends between two words is a space.
pub(super) fn text_of(page: &Html) -> Html {
    let (mut text, mut edges, mut is_apart) =
        (String::new(), Traverse::new(page.document()), false);
    while let Some(edge) = edges.next() {
        match (edge, edge.node().as_text()) {
            (Edge::Open(_), Some(own)) if !own.is_empty() => {
                let is_word = |c: char| !c.is_ascii_whitespace();
                if std::mem::take(&mut is_apart)
                    && text.ends_with(is_word)
                    && own.starts_with(is_word)
                {
                    text.push(' ');
                }
                text += own;
            }
            (Edge::Open(node), _) if node.name().is_some_and(is_raw_element) => {
                edges.skip_children()
            }
            _ => is_apart |= Layout::by_name(edge.node()).display == Display::Break,
        }
    }
    Html::from_document(Node::text(text))
}

/// `page` with `stand_in` in place of each outermost match. An edit would not do, since it can be
/// refused, as it is where a match holds half of a template's block.
fn with_matches_replaced(page: &Html, selector: &Selector, stand_in: &Node) -> Html {
    let mut root = page.document().clone();
    for found in page.select(selector) {
        // A match inside an earlier one is gone already.
        let Some(at) = Cursor::new(&root).descend(&found.path()) else { continue };
        let rebuild = |(index, child): (usize, Node), parent: Cursor<'_>| {
            let mut splicer = Splicer::new(parent.node());
            splicer.remove(index..index + 1);
            splicer.add([child]);
            (parent.index(), splicer.finish())
        };
        root = at.ancestors().fold((at.index(), stand_in.clone()), rebuild).1;
    }
    Html::from_document(root)
}

/// Whether `markup` matches `pattern`, in which each `wildcard` stands for any text, as `*` does in
/// a glob.
pub(super) fn matches_pattern(markup: &str, pattern: &str, wildcard: &str) -> bool {
    let Some((first, rest)) = pattern.split_once(wildcard) else { return markup == pattern };
    let (middle, last) = rest.rsplit_once(wildcard).unwrap_or(("", rest));
    // The first and last pieces are fixed to the ends. Each of the others is best taken as early as
    // it occurs, which leaves the most room for the rest.
    let inner = markup.strip_prefix(first).and_then(|rest| rest.strip_suffix(last));
    inner.is_some_and(|inner| {
        middle
            .split(wildcard)
            .try_fold(inner, |rest, piece| Some(rest.split_once(piece)?.1))
            .is_some()
    })
}

/// Whether a node of `before` is gone from `after`, and a new and equal one stands in its place.
fn has_copy(before: &Node, after: &Node) -> bool {
    let [in_before, in_after] =
        [before, after].map(|root| walk_nodes(root).map(Node::address).collect::<AddressSet>());
    let mut pending = vec![(before, after)];
    while let Some((old, new)) = pending.pop() {
        if old == new {
            if !in_after.contains(&old.address()) && !in_before.contains(&new.address()) {
                return true;
            }
            continue;
        }
        // Where children came or went, only those before the first change are sure of their place.
        let pairs = old.children().iter().zip(new.children());
        if old.children().len() == new.children().len() {
            pending.extend(pairs);
        } else {
            pending.extend(pairs.take_while(|(old, new)| old == new));
        }
    }
    false
}

//! Sanitizing straight to a string, which spares building the clean tree.
//!
//! The [`Cleaner`] still makes every decision. This handles only a parsed tree in which each node is
//! kept, unwrapped or dropped. For anything else it gives up, and the caller builds the tree.

use super::cleaner::{Cleaner, OnClose};
use super::separate::{Filler, Gaps, Separator};
use crate::render::MarkupRules;
use crate::syntax::{Nesting, with_replacements};
use crate::tree::{Edge, Node, Rewriter, Traverse, Visit};

/// What a node is written as, once it has been entered and until it is closed.
struct Open {
    /// If it has tags: where they begin in the output, and the gaps of the element around it.
    tags: Option<(usize, Gaps)>,
    /// What its end calls for, if it is a block that goes.
    separator: Option<Separator>,
    /// The [`Nesting`] mask of the elements that a start tag in it could close.
    exposed: u16,
}

struct Output {
    html: String,
    rules: MarkupRules,
    may_use_br: bool,
    /// Those of the innermost element that is kept.
    gaps: Gaps,
    /// What goes before some elements, which is known only once they have been written.
    late_fillers: Vec<(usize, &'static str)>,
    /// The length of `html` just after the last start tag that drops a newline, such as `<pre>`.
    after_pre: usize,
}

/// The HTML of `root` once it is cleaned. It must be just as a parser of plain HTML made it.
pub(super) fn clean_html(root: &Node, cleaner: &mut Cleaner<'_>) -> Option<String> {
    let rules = MarkupRules::of(root.dialect());
    let mut out = Output {
        html: String::with_capacity(root.expanded_bytes().min(1 << 24)),
        rules,
        may_use_br: cleaner.may_use_br,
        gaps: Gaps::default(),
        late_fillers: Vec::new(),
        after_pre: usize::MAX,
    };
    let (mut traverse, mut open) = (Traverse::new(root), Vec::<Open>::new());
    loop {
        while let Some(text) = traverse.next_text() {
            out.text(text);
        }
        let node = match traverse.next() {
            None => return Some(out.finish()),
            Some(Edge::Open(node)) => node,
            Some(Edge::Close(node)) => {
                out.close(node, open.pop()?);
                continue;
            }
        };
        let exposed = open.last().map_or(0, |parent| parent.exposed);
        let outcome = match cleaner.enter(node) {
            Visit::Hollow if !node.children().is_empty() => return None,
            Visit::Descend | Visit::Hollow | Visit::DescendAfter(_) => cleaner.open.pop()?,
            Visit::Keep => OnClose::Keep,
            gone @ (Visit::Drop | Visit::Replace(_)) => {
                if let Visit::Replace(nodes) = gone {
                    nodes.iter().for_each(|node| out.stand_in(node));
                }
                traverse.skip_children();
                traverse.next();
                continue;
            }
        };
        let (start, mut separator) = (out.html.len(), None);
        let has_tags = node.is_element()
            && matches!(outcome, OnClose::Keep | OnClose::KeepWithAttributesFrom(_));
        match (outcome, node.as_text()) {
            (_, Some(text)) => out.text(text),
            (OnClose::Unwrap, _) => {}
            (OnClose::UnwrapBefore(wanted), _) => separator = Some(wanted),
            (OnClose::Keep, _) if has_tags => rules.write_start_tag(&mut out.html, node),
            (OnClose::Keep, _) => rules.write_leaf(&mut out.html, node),
            (OnClose::KeepWithAttributesFrom(start), _) => {
                let kept = node.read_stored(&cleaner.attributes[start..]);
                rules.write_start_tag_with(&mut out.html, node, kept);
                cleaner.attributes.truncate(start);
            }
            (OnClose::Escape, _) => return None,
        }
        if !has_tags {
            out.gaps.want(separator);
            open.push(Open { tags: None, separator, exposed });
            continue;
        }
        // Unwrapping can leave an element where the lenient parser would close its parent.
        let nesting = Nesting::of(node.tag());
        let is_misnested = nesting.closes & exposed != 0 && !root.dialect().is_standard();
        if is_misnested || rules.holds_only_text(node) {
            return None;
        } else if rules.drops_newline_after(node) {
            out.after_pre = out.html.len();
        }
        let tags = Some((start, std::mem::take(&mut out.gaps)));
        open.push(Open { tags, separator: None, exposed: nesting.expose(exposed) });
    }
}

impl Output {
    #[inline]
    fn text(&mut self, text: &str) {
        if let Some(filler) = self.gaps.text(text, self.may_use_br) {
            self.html.push_str(markup_of(filler));
        } else if self.html.len() == self.after_pre && text.starts_with('\n') {
            self.html.push('\n');
        }
        self.rules.write_text(&mut self.html, text);
    }

    /// Takes what the cleaner leaves of a node that goes whole: a line end, or a mark.
    fn stand_in(&mut self, node: &Node) {
        match node.as_text() {
            Some(text) => self.text(text),
            None => self.gaps.want(Separator::marked_by(node)),
        }
    }

    #[inline]
    fn close(&mut self, node: &Node, open: Open) {
        let Some((start, outer)) = open.tags else { return self.gaps.want(open.separator) };
        self.rules.write_end_tag(&mut self.html, node);
        let [before, after] = std::mem::replace(&mut self.gaps, outer).edges(node.tag());
        self.gaps.want(before);
        let filler = self.gaps.element(node.tag(), self.may_use_br);
        self.late_fillers.extend(filler.map(|filler| (start, markup_of(filler))));
        self.gaps.want(after);
    }

    fn finish(mut self) -> String {
        if self.late_fillers.is_empty() {
            return self.html;
        }
        self.late_fillers.sort_unstable();
        with_replacements(&self.html, self.late_fillers.into_iter().map(|(at, it)| (at..at, it)))
    }
}

fn markup_of(filler: Filler) -> &'static str {
    match filler {
        Filler::Break => "<br>",
        Filler::Text(space) => space,
    }
}

//! The text that a reader sees, for fields, tables and Python's `text`.
//!
//! It is that of [`render_text`](super::render_text), which the toolkit's guide fixes, except that
//! nothing runs together that a browser sets apart: `<option>S<option>M` is two lines, and
//! `10<sup>6</sup>` is `10^6`.

use super::conventions::code::PREFORMATTED;
use super::conventions::style::{self, WhiteSpace};
use super::text::{Lines, PendingSpace, TextWriter};
use crate::syntax::{Tag, TagSet, lowercased};
use crate::tree::{Edge, Node, Traverse};

/// Elements with lines of their own, beside the guide's blocks.
const LINES: TagSet = PREFORMATTED.union(TagSet::named(&["legend", "optgroup", "option", "title"]));

/// Elements that stand apart from their neighbours within a line.
const BOXES: TagSet = TagSet::named(&["button", "select", "svg", "textarea"]);

/// Elements whose content is for browsers that do not know them.
const FALLBACKS: TagSet = TagSet::named(&["audio", "canvas", "video"]);

/// Elements of MathML whose children would otherwise read as one number, each with its sign.
const OPERATORS: [(&str, &str); 3] = [("mfrac", "/"), ("msub", "_"), ("msup", "^")];

/// Raised endings that make an ordinal of a number, and belong to it.
const ORDINALS: &[&str] = &["st", "nd", "rd", "th", "e", "er", "re", "ère", "ème"];

#[derive(Clone, Copy, Default, PartialEq)]
enum Level {
    #[default]
    Baseline,
    Raised,
    Lowered,
}

/// How the content of an open element is laid out.
#[derive(Clone, Copy, Default)]
struct Layout {
    /// What parts the element from its neighbours.
    edge: PendingSpace,
    /// Whether each of its children is a block, as under `display: flex`.
    parts_children: bool,
    /// What goes between its children, if it is one of the [`OPERATORS`], and whether it has had one.
    operator: Option<&'static str>,
    has_operand: bool,
    white_space: WhiteSpace,
    in_body: bool,
    in_svg: bool,
    /// Whether it is in a link within the page, as the mark of a footnote is.
    in_reference: bool,
    level: Level,
    /// Tells each raised or lowered element from the others. It is 0 on the baseline.
    shift: usize,
}

/// The text of `root`. What is hidden below it is left out, unless `keeps_hidden`.
pub(crate) fn seen_text(root: &Node, keeps_hidden: bool) -> String {
    let (mut writer, mut traverse) = (TextWriter::new(root), Traverse::new(root));
    let (mut open, mut shifts) = (Vec::<Layout>::new(), Shifts::default());
    while let Some(edge) = traverse.next() {
        let outer = open.last().copied().unwrap_or_default();
        let is_left_out = |node: &Node| {
            let is_page_title = node.tag() == Tag::Title && !outer.in_body && !outer.in_svg;
            style::is_undisplayed(node)
                || FALLBACKS.contains(node.tag())
                || (style::is_never_shown(node, root.dialect()) && !is_page_title)
        };
        match (edge, edge.node().as_text()) {
            (Edge::Open(_), Some(text)) => {
                shifts.before(text, outer, &mut writer.lines);
                write(text, outer.white_space, &mut writer.lines);
                traverse.next();
            }
            (Edge::Open(node), _) if !keeps_hidden && !open.is_empty() && is_left_out(node) => {
                traverse.skip_children();
                traverse.next();
            }
            (Edge::Open(node), _) => {
                let layout = Layout::of(node, outer, &mut shifts.count);
                writer.lines.part(layout.edge);
                if let Some(around) = open.last_mut().filter(|_| node.is_element())
                    && let Some(sign) = around.operator
                    && std::mem::replace(&mut around.has_operand, true)
                {
                    writer.lines.write(sign);
                }
                open.push(layout);
                writer.pass(edge, &mut traverse);
            }
            (Edge::Close(_), _) => {
                open.pop();
                if open.last().is_none_or(|around| around.shift != outer.shift) {
                    shifts.end_reference(&mut writer.lines);
                }
                writer.lines.part(outer.edge);
                writer.pass(edge, &mut traverse);
            }
        }
    }
    writer.lines.out
}

fn write(text: &str, white_space: WhiteSpace, lines: &mut Lines) {
    match white_space {
        WhiteSpace::Collapsed => lines.write_words(text),
        WhiteSpace::Kept => lines.write(text),
        WhiteSpace::Lines => {
            for (at, line) in text.split('\n').enumerate() {
                lines.part(if at > 0 { PendingSpace::Break } else { PendingSpace::None });
                lines.write_words(line);
            }
        }
    }
}

impl Layout {
    /// `shifts` counts the raised and lowered elements so far.
    fn of(element: &Node, outer: Layout, shifts: &mut usize) -> Layout {
        let tag = element.tag();
        let property = |name| lowercased(style::property(element, name).unwrap_or_default());
        let display = property("display");
        let is_block =
            style::is_made_a_block(element) || (outer.parts_children && element.is_element());
        let edge = match tag {
            // Tabs and lines part these already.
            Tag::Tr | Tag::Td | Tag::Th => PendingSpace::None,
            _ if is_block || LINES.contains(tag) => PendingSpace::Break,
            _ if BOXES.contains(tag) || display.starts_with("table-") => PendingSpace::Space,
            _ if outer.in_svg && element.has_name("text") => PendingSpace::Space,
            _ => PendingSpace::None,
        };
        let own_level = match (tag, &*property("vertical-align")) {
            (Tag::Sup, _) | (_, "super") => Some(Level::Raised),
            (Tag::Sub, _) | (_, "sub") => Some(Level::Lowered),
            _ => None,
        };
        *shifts += usize::from(own_level.is_some());
        let is_reference =
            tag == Tag::A && element.attribute("href").is_some_and(|url| url.starts_with('#'));
        Layout {
            edge,
            parts_children: style::makes_blocks_of_children(element),
            operator: OPERATORS
                .iter()
                .find(|(name, _)| element.has_name(name))
                .map(|(_, sign)| *sign),
            has_operand: false,
            white_space: match PREFORMATTED.contains(tag) {
                true => WhiteSpace::Kept,
                false => WhiteSpace::of(element).unwrap_or(outer.white_space),
            },
            in_body: outer.in_body || tag == Tag::Body,
            in_svg: outer.in_svg || tag == Tag::Svg,
            in_reference: outer.in_reference || is_reference,
            level: own_level.unwrap_or(outer.level),
            shift: if own_level.is_some() { *shifts } else { outer.shift },
        }
    }
}

/// Keeps raised and lowered text from reading as part of a number that it touches.
#[derive(Default)]
struct Shifts {
    count: usize,
    /// The layout of the last text.
    last: Layout,
    /// Where the last `^` is, which may turn out to stand before a numerator.
    caret: Option<usize>,
    /// Whether a `[` has been written before the mark of a footnote, and no `]` yet.
    in_brackets: bool,
}

impl Shifts {
    /// Writes what must come between the text so far and `text`.
    fn before(&mut self, text: &str, layout: Layout, lines: &mut Lines) {
        if text.is_empty() {
            return;
        }
        let last = std::mem::replace(&mut self.last, layout);
        if last.shift == layout.shift {
            return;
        }
        let before = lines.touched();
        let is_digit = |c: char| c.is_ascii_digit();
        // In `2019.<sup>3</sup>` a mark would pass for a decimal. In `$19.<sup>99</sup>` it is one.
        let follows_point = text.starts_with(is_digit)
            && before.strip_suffix(['.', ',']).is_some_and(|number| {
                let sign = number.chars().rev().take(24).find(|&c| !is_digit(c) && c != ',');
                number.ends_with(is_digit) && !sign.is_some_and(|sign| "$€£¥".contains(sign))
            });
        let follows_mark = last.in_reference && layout.in_reference && before.ends_with(']');
        let would_join = follows_point
            || ((before.ends_with(is_digit) || follows_mark)
                && text.starts_with(|c: char| c.is_alphanumeric() || "+-−–".contains(c))
                && !ORDINALS.contains(&text.trim_ascii_end()));
        match layout.level {
            Level::Baseline if before.ends_with(is_digit) && text.starts_with(is_digit) => {
                lines.part(PendingSpace::Space);
            }
            Level::Raised if would_join && layout.in_reference => {
                self.end_reference(lines);
                lines.write("[");
                self.in_brackets = true;
            }
            Level::Raised if would_join => {
                self.caret = Some(lines.out.len());
                lines.write("^");
            }
            Level::Lowered if would_join => lines.write("_"),
            // `1<sup>1</sup>/<sub>2</sub>` is `1 1/2`.
            Level::Lowered => {
                let is_numerator = |at: &usize| {
                    let numerator = before.get(at + 1..).and_then(|it| it.strip_suffix(['/', '⁄']));
                    numerator.is_some_and(|it| it.chars().all(is_digit))
                };
                if let Some(at) = self.caret.take().filter(is_numerator) {
                    lines.out.replace_range(at..=at, " ");
                }
            }
            _ => {}
        }
    }

    fn end_reference(&mut self, lines: &mut Lines) {
        if std::mem::take(&mut self.in_brackets) {
            lines.out.push(']');
        }
    }
}

//! Finds matches in the words of a page, for the rules that have `text` or `sentence`.

#[cfg(feature = "recipe")]
use std::ops::Range;

#[cfg(feature = "recipe")]
use super::found::{Capture, Match, Neighbours};
#[cfg(feature = "recipe")]
use super::row::{Point, Row};
use crate::Html;
use crate::syntax::Syntax;
use crate::syntax::template::BlockTag;
use crate::tree::Node;

/// Follows a walk in and out of the blocks whose text an engine takes as it stands. No code can be put
/// in those, and indenting a message to be translated would make it another.
pub(super) struct VerbatimBlocks {
    syntax: Option<Syntax>,
    /// Django's `{% trans %}` is whole, while Jinja's opens a block.
    has_trans_blocks: bool,
    /// Whether the blocks whose output becomes a string count too, as that of a `filter` does.
    has_strings: bool,
    is_open: bool,
}

impl VerbatimBlocks {
    pub(super) fn of(page: &Html) -> VerbatimBlocks {
        let has_trans_blocks =
            page.walk().filter_map(Node::as_code).any(|it| it.contains("endtrans"));
        VerbatimBlocks {
            syntax: page.syntax(),
            has_trans_blocks,
            has_strings: false,
            is_open: false,
        }
    }

    pub(super) fn with_strings(self) -> VerbatimBlocks {
        VerbatimBlocks { has_strings: true, ..self }
    }

    /// Takes in the next node of the walk, and says whether such a block is open after it.
    pub(super) fn enter(&mut self, node: &Node) -> bool {
        let Some((syntax, code)) = self.syntax.zip(node.as_code()) else { return self.is_open };
        for tag in syntax.block_tags(code) {
            let (BlockTag::Open(name) | BlockTag::MaybeOpen(name) | BlockTag::Close(name)) = tag
            else {
                continue;
            };
            let is_trans = name == "trans" && self.has_trans_blocks && !code.contains(['"', '\'']);
            let is_string = matches!(name, "filter" | "apply" | "capture" | "markdown")
                || (name == "set" && !code.contains('='));
            if is_trans
                || (is_string && self.has_strings)
                || matches!(name, "blocktrans" | "blocktranslate" | "raw" | "verbatim" | "lang")
            {
                self.is_open = !matches!(tag, BlockTag::Close(_));
            }
        }
        self.is_open
    }
}

/// A regular expression to find in each text, or in each sentence: a run of texts and variables.
#[cfg(feature = "recipe")]
#[derive(Clone, Debug)]
pub(crate) struct Prose {
    pub(crate) regex: regex::Regex,
    pub(crate) takes_variables: bool,
}

#[cfg(feature = "recipe")]
impl Prose {
    /// The names of its groups, which are its captures.
    pub(crate) fn names(&self) -> Vec<String> {
        self.regex.capture_names().flatten().map(String::from).collect()
    }

    /// The matches in `page`, in document order. Scripts, styles and verbatim blocks have none.
    pub(crate) fn find<'a>(&self, page: &'a Html) -> Vec<Match<'a>> {
        let rules = crate::render::MarkupRules::for_root(page.document());
        let (mut blocks, mut matches) = (VerbatimBlocks::of(page), Vec::new());
        let is_prose = |node: &Node| {
            node.is_text()
                || self.takes_variables
                    && node
                        .as_code()
                        .zip(page.syntax())
                        .is_some_and(|(code, it)| is_variable(code, it))
        };
        let root = page.document();
        let mut levels = vec![(crate::Cursor::new(root), Row::alone(root).inside(root), 0)];
        while let Some((parent, row, next)) = levels.last_mut() {
            let (row, first) = (*row, *next);
            let Some(cursor) = parent.child(first) else {
                levels.pop();
                continue;
            };
            let (node, len) = (
                cursor.node(),
                (first..).map_while(|at| row.get(at).filter(|it| is_prose(it))).count(),
            );
            *next += len.max(1);
            let follows = first.checked_sub(1).and_then(|at| row.get(at)?.as_code());
            if !blocks.enter(node) && len > 0 && !follows.is_some_and(opens_block_of_code) {
                self.find_in_run(parent, row, first..first + len, &mut matches);
            } else if !node.children().is_empty()
                && !rules.is_raw(node)
                && !node.has_name("script")
                && !node.has_name("style")
            {
                levels.push((cursor, row.inside(node), 0));
            }
        }
        matches
    }

    fn find_in_run<'a>(
        &self,
        parent: &crate::Cursor<'a>,
        row: Row<'a>,
        run: Range<usize>,
        matches: &mut Vec<Match<'a>>,
    ) {
        let (mut all, mut starts) = (String::new(), Vec::new());
        for node in run.clone().filter_map(|at| row.get(at)) {
            starts.push(all.len());
            all.push_str(node.as_text().or(node.as_code()).unwrap_or_default());
        }
        let (text, skipped) = (all.trim_ascii(), all.len() - all.trim_ascii_start().len());
        // A variable is taken whole if any of it is.
        let point = |offset: usize, is_end: bool| {
            let nth = starts.partition_point(|&start| start <= skipped + offset) - 1;
            let (at, len) = (Point::before(run.start + nth), skipped + offset - starts[nth]);
            if len > 0 && (is_end || row.text_from(at).is_some()) {
                row.advance(at, len)
            } else {
                at
            }
        };
        let content = |bytes: Range<usize>| {
            let start = point(bytes.start, false);
            let end = if bytes.is_empty() { start } else { point(bytes.end, true) };
            Neighbours { row, range: start..end, owns_space: [false; 2] }
        };
        let mut free = Point::default();
        for groups in self.regex.captures_iter(text) {
            let whole = content(groups.get(0).map_or(0..0, |all| all.range()));
            let has_words = row.slices(whole.range.clone()).any(|(node, part)| {
                node.as_text().is_some_and(|it| !it[part].trim_ascii().is_empty())
            });
            let Some(cursor) = parent
                .child(whole.range.start.index)
                .filter(|_| has_words && whole.range.start >= free)
            else {
                continue;
            };
            free = whole.range.end;
            let capture = |name: String| {
                let bytes = groups.name(&name).map_or(0..0, |group| group.range());
                (name, Capture::Content(content(bytes)))
            };
            matches.push(Match {
                in_tag: None,
                cursor,
                whole,
                captures: self.names().into_iter().map(capture).collect(),
                notes: Vec::new(),
            });
        }
    }
}

/// Whether `code` opens a block whose name says that a parent template puts it in a tag or a script, as
/// `{% block body_class %}` does. Its text is then no prose.
#[cfg(feature = "recipe")]
fn opens_block_of_code(code: &str) -> bool {
    const WORDS: &[&str] =
        &["attributes", "attrs", "css", "id", "js", "script", "scripts", "style", "styles", "url"];
    let mut words = code.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty());
    code.starts_with("{%")
        && words.next() == Some("block")
        && words.any(|word| {
            WORDS.contains(&word)
                || word.ends_with("class")
                || word.ends_with("classes")
                || word.starts_with("on") && word.ends_with("load")
        })
}

/// Whether `code` only prints a value, as `{{ name }}` and `<%= name %>` do.
#[cfg(feature = "recipe")]
fn is_variable(code: &str, syntax: Syntax) -> bool {
    let prints = ["{{", "<%=", "<?=", "{!!", "<?php echo "].iter().any(|it| code.starts_with(it))
        || syntax == Syntax::Svelte && code.starts_with('{') && !code.starts_with("{@");
    let inside = code.trim_start_matches(['{', '~', ' ']);
    let is_comment = ["--", "/*", "- /*"].iter().any(|it| inside.starts_with(it))
        || inside.starts_with(['!', '>']) && matches!(syntax, Syntax::Handlebars | Syntax::Ember);
    prints && !is_comment && syntax.block_tags(code).is_empty()
}

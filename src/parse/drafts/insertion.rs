//! The proof that markup which is written at a [`Seam`] reads as it does by itself, and leaves the rest
//! of the page to be read as before.
//!
//! For `<b>!</b>` at the end of an `h2`, the parser reads `<html><body><h2><b>!</b><!----> `. It must
//! put the same nodes in the `h2` as a parse of the fragment has, and reach the comment with the same
//! elements open and in the same state.

use ahash::AHashMap;

use super::seams::may_run_on;
use super::{Drafted, Reader, Seam};
use crate::parse::lenient;
use crate::parse::standard::{ParseOptions, is_formatting, read};
use crate::provenance::{FragmentContext, ParsedSource, ParserState, ScriptingMode};
use crate::syntax::vocabulary::{STANDARD_VOID, VOID};
use crate::syntax::{Tag, is_ncname};
use crate::tree::{Buffer, Node, Space};

/// Shows the parser's state after the markup, even if that ends in text.
const LAST: &str = "<!----> ";

/// The insertions that have been proved, by the text that was read and the state that it began in.
/// Most matches of a selector have the same ancestors as some other.
#[derive(Default)]
pub(crate) struct Insertions {
    proved: AHashMap<(String, ParserState), Node>,
    /// The last fragment, with the name of its parent and whether that is in a form.
    fragment: Option<(String, bool, ParsedSource)>,
}

impl Insertions {
    /// A document of the nodes that `markup` makes at `seam`; `None` if the proof fails.
    pub(crate) fn prove(&mut self, page: &Drafted, seam: Seam, markup: &str) -> Option<Node> {
        // No name has a `>`, so the key tells the ancestors from the markup.
        let key = (behind_stand_ins(page, seam, &[">", markup]), seam.state);
        if let Some(known) = self.proved.get(&key) {
            return Some(known.clone());
        }
        let fragment = self.fragment(page, seam, markup)?.root().clone();
        reads_as(page, seam, &[markup], &fragment, seam.state)
            .then(|| self.proved.entry(key).or_insert(fragment).clone())
    }

    /// If `markup` is one empty HTML element, a document of it, and where its end tag begins.
    pub(crate) fn wrapper(
        &mut self,
        page: &Drafted,
        seam: Seam,
        markup: &str,
    ) -> Option<(Node, usize)> {
        let fragment = self.fragment(page, seam, markup)?;
        let only = fragment.root().children().first()?;
        let end_tag = fragment.unspliced_records()?.first()?.end_tag()?;
        (fragment.root().expanded_nodes() == 2 && only.space() == Space::Html)
            .then(|| (fragment.root().clone(), end_tag.start))
    }

    /// What `markup` is by itself in the parent of `seam`.
    fn fragment(&mut self, page: &Drafted, seam: Seam, markup: &str) -> Option<&ParsedSource> {
        let parent = page.drafts.open_at(seam).next().map_or("", |(_, name)| name);
        let is_in_form = page.drafts.open_at(seam).any(|(tag, _)| tag == Tag::Form);
        let is_known = self.fragment.as_ref().is_some_and(|(name, in_form, parsed)| {
            (&**name, *in_form, &*parsed.source().text()) == (parent, is_in_form, markup)
        });
        if !is_known {
            let parsed = whole_fragment(page, markup, parent, is_in_form)?;
            self.fragment = Some((parent.into(), is_in_form, parsed));
        }
        self.fragment.as_ref().map(|(.., parsed)| parsed)
    }
}

/// What `markup` is as the content of `parent`, if write-back would spell that just so: it has no
/// error, and leaves out no tag of its outermost elements.
fn whole_fragment(
    page: &Drafted,
    markup: &str,
    parent: &str,
    is_in_form: bool,
) -> Option<ParsedSource> {
    let (parsed, void) = match &page.reader {
        Reader::Standard(findings) => {
            let context = FragmentContext::html(Some(parent).filter(|name| is_ncname(name))?)
                .document_mode(findings.details.document_mode)
                .has_form_ancestor(is_in_form);
            let options =
                ParseOptions::untrusted().scripting_mode(ScriptingMode::of(page.drafts.dialect()));
            let parsed = read::text(markup, Some(&context), &options).ok()?.parsed;
            parsed.details()?.errors.as_ref()?.iter().next().is_none().then_some(())?;
            (parsed, STANDARD_VOID)
        }
        Reader::Lenient { .. } => (lenient::read(markup.into()), VOID),
    };
    let (mut end, mut ordinal) = (0, 0);
    for node in parsed.root().children() {
        ordinal += node.expanded_nodes();
        let record = parsed.unspliced_records()?[ordinal - 1];
        let is_closed =
            !node.is_element() || record.end_tag().is_some() || void.contains(node.html_tag());
        end = record.range().filter(|own| own.start == end && is_closed)?.end;
    }
    (end > 0 && end == markup.len() && !may_run_on(markup)).then_some(parsed)
}

/// `pieces`, behind a bare start tag for each element that is open at `seam`.
fn behind_stand_ins(page: &Drafted, seam: Seam, pieces: &[&str]) -> String {
    let open: Vec<_> = page.drafts.open_at(seam).collect();
    let own: usize = pieces.iter().map(|piece| piece.len()).sum();
    let mut text = String::with_capacity(8 * open.len() + own + LAST.len());
    open.iter().rev().for_each(|(_, name)| text.extend(["<", name, ">"]));
    text.extend(pieces.iter().copied());
    text
}

/// Whether `pieces`, written at `seam`, make the children of `wanted` and leave the parser in `state`.
pub(crate) fn reads_as(
    page: &Drafted,
    seam: Seam,
    pieces: &[&str],
    wanted: &Node,
    state: ParserState,
) -> bool {
    let text = Buffer::from(behind_stand_ins(page, seam, pieces) + LAST);
    let depth = page.drafts.open_at(seam).count();
    let part = match &page.reader {
        Reader::Standard(findings) => {
            let start = Some((vec![Space::Html; depth], seam.state));
            let part = read::part(&text, start, false, &findings.details, &findings.options).ok();
            let part = part.filter(|it| it.first_disturbed.is_none() && !it.details.repeats_root);
            part.map(|part| (part.root, part.records))
        }
        Reader::Lenient { .. } => {
            let tags = text.split_inclusive('>').take(depth);
            let stand_ins = tags.map(|tag| crate::syntax::range_within(&text, tag)).collect();
            let part = lenient::Part { text: &text, stand_ins, is_first: false, is_last: false };
            lenient::read_part(part, None, false)
        }
    };
    let Some((root, records)) = part else { return false };
    let parent = (0..depth).try_fold(&root, |parent, _| {
        let only = parent.children().first().filter(|_| parent.children().len() == 1)?;
        // The standard parser compares the attributes of these, which their stand-ins lack.
        (!(is_formatting(only) && wanted.may_contain(only.tag()))).then_some(only)
    });
    // The records of the root and the stand-ins come last, just after that of the comment.
    let last = records.iter().rev().nth(depth + 1);
    parent.zip(last).is_some_and(|(parent, last)| {
        let (made, wanted) = (parent.children(), wanted.children());
        last.start as usize == text.len() - LAST.len()
            && last.flags.at_end() == Some(state)
            && made.len() == wanted.len() + 1
            && made.iter().zip(wanted).all(|(made, wanted)| made == wanted)
    })
}

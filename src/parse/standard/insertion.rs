//! The proof that markup which is written at a [`Seam`] reads as it does by itself, and leaves the rest
//! of the page to be read as before.
//!
//! For `<b>!</b>` at the end of an `h2`, the parser reads `<html><body><h2><b>!</b><!----> `. It must
//! put the same nodes in the `h2` as a parse of the fragment has, and reach the comment with the same
//! elements open and in the same state.

use ahash::AHashMap;

use super::builder::may_run_on;
use super::read::{self, Drafted};
use super::{ParseOptions, Seam, is_formatting};
use crate::provenance::{FragmentContext, ParsedSource, ParserState, ScriptingMode};
use crate::syntax::vocabulary::STANDARD_VOID;
use crate::syntax::{Tag, is_ncname};
use crate::tree::{Node, Space};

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
        let open: Vec<_> = page.drafts.open_at(seam).collect();
        let mut text = String::with_capacity(8 * open.len() + markup.len() + 2 * LAST.len());
        open.iter().rev().for_each(|(_, name)| text.extend(["<", name, ">"]));
        // No name has a `>`, so the key tells the ancestors from the markup.
        let stand_ins = text.len();
        text.extend([">", markup]);
        let key = (text, seam.state);
        if let Some(known) = self.proved.get(&key) {
            return Some(known.clone());
        }
        let is_in_form = open.iter().any(|(tag, _)| *tag == Tag::Form);
        let fragment = self.fragment(page, markup, open.first()?.1, is_in_form)?;

        let text = [&key.0[..stand_ins], markup, LAST].concat();
        let start = Some((vec![Space::Html; open.len()], seam.state));
        let part =
            read::part(&text.as_str().into(), start, false, &page.details, &page.options).ok()?;
        let mut parent = &part.root;
        for _ in &open {
            parent = parent.children().first().filter(|_| parent.children().len() == 1)?;
            // The parser compares the attributes of these, which their stand-ins lack.
            (!(is_formatting(parent) && fragment.may_contain(parent.tag()))).then_some(())?;
        }
        // The records of the root and the stand-ins come last, just after that of the comment.
        let last = part.records.iter().rev().nth(open.len() + 1)?;
        let (made, wanted) = (parent.children(), fragment.children());
        let is_proved = part.first_disturbed.is_none()
            && !part.details.repeats_root
            && last.start as usize == text.len() - LAST.len()
            && last.flags.at_end() == Some(seam.state)
            && made.len() == wanted.len() + 1
            && made.iter().zip(wanted).all(|(made, wanted)| made == wanted);
        is_proved.then(|| self.proved.entry(key).or_insert(fragment).clone())
    }

    /// What `markup` is as the content of `parent`, if write-back would spell that just so: it has no
    /// error, and leaves out no tag of its outermost elements.
    fn fragment(
        &mut self,
        page: &Drafted,
        markup: &str,
        parent: &str,
        is_in_form: bool,
    ) -> Option<Node> {
        if let Some((name, in_form, parsed)) = &self.fragment
            && (&**name, *in_form, &*parsed.source().text()) == (parent, is_in_form, markup)
        {
            return Some(parsed.root().clone());
        }
        let context = FragmentContext::html(Some(parent).filter(|name| is_ncname(name))?)
            .document_mode(page.details.document_mode)
            .has_form_ancestor(is_in_form);
        let options =
            ParseOptions::untrusted().scripting_mode(ScriptingMode::of(page.drafts.dialect()));
        let parsed = read::text(markup, Some(&context), &options).ok()?.parsed;
        let (root, mut end, mut ordinal) = (parsed.root().clone(), 0, 0);
        for node in root.children() {
            ordinal += node.expanded_nodes();
            let record = parsed.unspliced_records()?[ordinal - 1];
            let is_closed = !node.is_element()
                || record.end_tag().is_some()
                || STANDARD_VOID.contains(node.html_tag());
            end = record.range().filter(|own| own.start == end && is_closed)?.end;
        }
        let is_whole = end > 0 && end == markup.len() && !may_run_on(markup);
        (is_whole && parsed.details()?.errors.as_ref()?.iter().next().is_none()).then_some(())?;
        self.fragment = Some((parent.into(), is_in_form, parsed));
        Some(root)
    }
}

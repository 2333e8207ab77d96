//! Writing back a version that has no tree, from what its rewrites noted.

use std::borrow::Cow;
use std::ops::Range;

use super::Rewrites;
use super::step::Change;
use crate::Html;
use crate::html::unmarked_template::{check_code_is_kept, like_code, may_have_like_code, touches};
use crate::parse::drafts::Scratch;
use crate::provenance::{ParsedSource, Provenance, Record};
use crate::render::MarkupRules;
use crate::syntax::with_replacements_sized;
use crate::tree::Node;
use crate::write_back::{ChangedTag, Grain, TagProof, WriteBack, with_line_ends_of};

/// A range of the source, and what takes its place.
type Patch<'a> = (Range<usize>, Cow<'a, str>);

impl Html {
    /// This version's exact source. `None` if that takes the tree, if there is one already, or if it
    /// `guards_code` and the text would alter what looks like some.
    pub(in crate::html) fn source_from_drafts(&self, guards_code: bool) -> Option<String> {
        let rewrites = self.steps()?;
        let (source, patches) = (&*rewrites.parse.source, rewrites.patches()?);
        let added: usize = patches.iter().map(|(_, text)| text.len()).sum();
        let replacements = patches.iter().map(|(range, new)| (range.clone(), new));
        let text = with_replacements_sized(source, replacements, source.len() + added);

        let may_have_code =
            || rewrites.drafts.iter().any(|it| may_have_like_code(source, it.scripts()));
        let is_in_doubt = guards_code
            && !patches.is_empty()
            && may_have_code()
            && touches(&like_code(source), &patches, |(range, _)| range);
        (!is_in_doubt || check_code_is_kept(source, &text).is_ok()).then_some(text)
    }
}

impl Rewrites {
    /// What leads from the parsed source to the last step, in order.
    fn patches(&self) -> Option<Vec<Patch<'_>>> {
        let Rewrites { parse, steps, drafts } = self;
        let Some((drafts, last)) = drafts.as_ref().zip(steps.last()) else {
            return Some(Vec::new());
        };
        let empty = Node::document([""; 0]).with_dialect(parse.dialect);
        let parsed = ParsedSource::new(empty, parse.source.clone(), vec![Record::new(0..0)]);

        let mut patches: Vec<Patch<'_>> =
            Vec::with_capacity(steps.iter().map(|it| it.changes.len()).sum());
        let (mut tags, mut scratch) = (Vec::new(), Scratch::default());
        for step in steps.iter() {
            for changed in &step.changes {
                // A whole new tag has all that earlier steps did, and only another can follow it.
                let (latest, index) = last.latest_change(changed.element)?;
                match (&changed.change, &steps[latest - 1].changes[index].change) {
                    (Change::Becomes(new), _) if latest == usize::from(step.number) => {
                        let element = drafts.element(changed.element);
                        let (record, old) = (element.record(), element.tag_alone(&mut scratch));
                        tags.push(ChangedTag { record, old, new: new.clone() });
                    }
                    (Change::Becomes(_), _) | (_, Change::Becomes(_)) => {}
                    (&Change::Sets { attribute, value, .. }, _) => {
                        patches.push((
                            value.range(),
                            step.attributes[attribute as usize].0.value()?.into(),
                        ));
                    }
                    (&Change::Adds { attribute, offset }, _) => {
                        let at = offset as usize;
                        patches
                            .push((at..at, step.attributes[attribute as usize].1.as_str().into()));
                    }
                }
            }
        }
        let provenance = Provenance::without_source(parsed.root());
        let origins = provenance.held_origins();
        let splices = WriteBack::new(parsed.root(), &parsed, &origins).tags(
            tags.iter().map(ChangedTag::as_ref),
            parse.copied_tags(),
            TagProof::new(MarkupRules::of(parse.dialect), parse.compares_formatting),
            Grain::Values,
        )?;
        patches.extend(splices.into_iter().map(|splice| (splice.range, splice.text.into())));

        let mut markup: Vec<_> = steps.iter().rev().flat_map(|step| &step.markup).collect();
        markup.sort_by_key(|splice| splice.range.start);
        markup.dedup_by_key(|splice| splice.range.start);
        for splice in markup {
            let line_ends = |text: &str| text.matches(['\n', '\r']).count();
            (line_ends(&splice.text) == line_ends(&parse.source[splice.range.clone()]))
                .then_some(())?;
            patches.push((splice.range.clone(), splice.text.as_str().into()));
        }
        let reshapings = steps.iter().filter_map(|step| step.reshaping.as_ref());
        let mut reshaped: Vec<_> = reshapings.flat_map(|(own, _)| &own.list).collect();
        reshaped.sort_by_key(|own| own.leads);
        for splice in reshaped.into_iter().map(|own| &own.splice) {
            let text =
                Some(with_line_ends_of(&parsed, &splice.text)).filter(|it| !it.ends_with('\r'))?;
            patches.push((splice.range.clone(), text));
        }
        patches.sort_by_key(|(range, _)| (range.start, range.end));
        // An element may have been changed, and then removed with an ancestor.
        patches.dedup_by(|later, earlier| later.0.start < earlier.0.end);
        Some(patches)
    }
}

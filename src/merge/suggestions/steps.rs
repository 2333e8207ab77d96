//! Two sources as one list of steps, each of which keeps a token or replaces some by others.

use std::ops::Range;

use crate::merge::reconcile::align::{Passage, align};
use crate::merge::reconcile::flat::{AtomKind, Element, Flat, ROOT};
use crate::tree::sequence::{NEW, OLD, Ranges, common_subsequence, gaps};

/// A tag or a word. Tags always nest: an end tag that is not written is a token with no text.
pub(super) struct TagOrWord {
    pub(super) kind: TagOrWordKind,
    pub(super) bytes: Range<usize>,
    /// The element that a tag belongs to, or that a word is directly in.
    pub(super) element: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum TagOrWordKind {
    Start,
    End,
    Word(AtomKind),
}

pub(super) struct ScriptLine {
    pub(super) tokens: Ranges,
    pub(super) is_kept: bool,
}

pub(super) struct Script<'r, 'a> {
    pub(super) flats: [&'r Flat<'a>; 2],
    pub(super) tokens: [Vec<TagOrWord>; 2],
    pub(super) list: Vec<ScriptLine>,
}

impl<'r, 'a> Script<'r, 'a> {
    pub(super) fn new(flats: [&'r Flat<'a>; 2]) -> Self {
        let [(old, old_words), (new, new_words)] = flats.map(tokens_of);
        let mut steps = Script { flats, tokens: [old, new], list: Vec::new() };
        let aligned = align(flats, Passage::Editing, false).pairs.into_iter();
        let words = aligned.filter_map(|[old, new]| Some([old_words[old]?, new_words[new]?]));
        let words = words.filter(|&pair| steps.is_same(pair)).collect();
        for (gap, word) in gaps(steps.tokens.each_ref().map(|all| 0..all.len()), words) {
            // In `</p><p>` to `</h1><h2>`, each tag belongs to another change.
            let [old, new] = [OLD, NEW].map(|side| {
                let kind = |&at: &usize| steps.tokens[side][at].kind;
                let before = gap[side].clone().take_while(|at| kind(at) != TagOrWordKind::Start);
                Vec::from_iter(before.filter(|at| kind(at) == TagOrWordKind::End))
            });
            if let Some((&last_old, &last_new)) =
                old.last().zip(new.last()).filter(|_| old.len() == new.len())
            {
                let starts = [last_old + 1, last_new + 1];
                steps.compare([OLD, NEW].map(|side| gap[side].start..starts[side]));
                steps.compare([OLD, NEW].map(|side| starts[side]..gap[side].end));
            } else {
                steps.compare(gap);
            }
            steps.list.extend(word.map(kept));
        }
        steps
    }

    pub(super) fn element(&self, side: usize, token: &TagOrWord) -> &'r Element<'a> {
        &self.flats[side].elements[token.element]
    }

    pub(super) fn text(&self, side: usize, token: &TagOrWord) -> &'a str {
        &self.flats[side].source[token.bytes.clone()]
    }

    pub(super) fn of(&self, step: &ScriptLine, side: usize) -> &[TagOrWord] {
        &self.tokens[side][step.tokens[side].clone()]
    }

    pub(super) fn bytes(&self, step: &ScriptLine) -> Ranges {
        [OLD, NEW].map(|side| {
            let all = &self.tokens[side];
            let offset =
                |at: usize| all.get(at).map_or(self.flats[side].source.len(), |it| it.bytes.start);
            offset(step.tokens[side].start)..offset(step.tokens[side].end)
        })
    }

    fn key(&self, side: usize, at: usize) -> (Option<&'a str>, &'a str) {
        let token = &self.tokens[side][at];
        let name = (token.kind == TagOrWordKind::End).then(|| self.element(side, token).name());
        (name, self.text(side, token))
    }

    fn is_same(&self, [old, new]: [usize; 2]) -> bool {
        self.key(OLD, old) == self.key(NEW, new)
    }

    /// Adds the steps for a gap between two words. Start tags are kept at its end rather than at its
    /// start, so that a new paragraph is `<p>new</p>` and not `new</p><p>`.
    fn compare(&mut self, [mut old, mut new]: Ranges) {
        let mut after = Vec::new();
        for takes_starts in [false, true] {
            while !old.is_empty()
                && !new.is_empty()
                && self.is_same([old.start, new.start])
                && (takes_starts || self.tokens[OLD][old.start].kind != TagOrWordKind::Start)
            {
                self.list.push(kept([old.start, new.start]));
                (old.start, new.start) = (old.start + 1, new.start + 1);
            }
            while !old.is_empty() && !new.is_empty() && self.is_same([old.end - 1, new.end - 1]) {
                (old.end, new.end) = (old.end - 1, new.end - 1);
                after.push(kept([old.end, new.end]));
            }
        }
        // In `</p>` to `</b></p></div>`, the tag that stays lies between two changes.
        let rest = [old, new];
        let keys =
            [OLD, NEW].map(|side| Vec::from_iter(rest[side].clone().map(|at| self.key(side, at))));
        let is_markup =
            |key: &(Option<&str>, &str)| key.1.starts_with('<') || key.1.trim_ascii().is_empty();
        let same = match keys.iter().flatten().all(is_markup) {
            true => common_subsequence([&keys[OLD], &keys[NEW]]),
            false => Vec::new(),
        };
        let same =
            same.iter().map(|[old, new]| [rest[OLD].start + old, rest[NEW].start + new]).collect();
        for (tokens, pair) in gaps(rest.clone(), same) {
            let changed = (!tokens.iter().all(Range::is_empty))
                .then_some(ScriptLine { tokens, is_kept: false });
            self.list.extend(changed.into_iter().chain(pair.map(kept)));
        }
        self.list.extend(after.into_iter().rev());
    }
}

fn kept(pair: [usize; 2]) -> ScriptLine {
    ScriptLine { tokens: pair.map(|at| at..at + 1), is_kept: true }
}

/// The tokens, and for each atom that begins a word, that word's index.
fn tokens_of(flat: &Flat<'_>) -> (Vec<TagOrWord>, Vec<Option<usize>>) {
    let (mut tokens, mut words) = (Vec::<TagOrWord>::new(), Vec::new());
    let (mut open, mut next) = (ROOT, ROOT + 1);
    for (at, atom) in flat.atoms.iter().enumerate() {
        while let Some(element) = flat.elements.get(next).filter(|it| it.atoms.start == at) {
            tokens.push(TagOrWord {
                kind: TagOrWordKind::Start,
                bytes: element.opening.clone(),
                element: next,
            });
            (open, next) = (next, next + 1);
        }
        let kind = TagOrWordKind::Word(atom.kind);
        match tokens.last_mut() {
            Some(last) if last.kind == kind && atom.is_letter && flat.atoms[at - 1].is_letter => {
                last.bytes.end = atom.bytes().end;
                words.push(None);
            }
            _ => {
                words.push(Some(tokens.len()));
                tokens.push(TagOrWord { kind, bytes: atom.bytes(), element: open });
            }
        }
        while open != ROOT && flat.elements[open].atoms.end == at + 1 {
            let bytes = flat.elements[open].closing.clone();
            tokens.push(TagOrWord { kind: TagOrWordKind::End, bytes, element: open });
            open = flat.elements[open].parent;
        }
    }
    (tokens, words)
}

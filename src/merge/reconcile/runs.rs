//! The lines and the words of a version, which `align` pairs before it looks at single atoms.

use std::ops::Range;

use super::align::Passage;
use super::flat::{AtomKind, Flat, Role};
use crate::diff::hash;
use crate::parse::standard::is_formatting;
use crate::tree::sequence::{NEW, OLD, Pair, gaps};

/// A word or a line.
#[derive(Clone)]
pub(super) struct Run {
    pub(super) atoms: Range<usize>,
    pub(super) key: u64,
    pub(super) line: u32,
}

/// Grows `pairs` of `words` into the gaps on either side, within their lines.
pub(super) fn extend(words: &[Vec<Run>; 2], pairs: Vec<Pair>) -> Vec<Pair> {
    let lines = |pair: Pair| [OLD, NEW].map(|side| words[side][pair[side]].line);
    let fits = |anchor: Option<Pair>, &pair: &Pair| {
        anchor.map(lines) == Some(lines(pair))
            && words[OLD][pair[OLD]].key == words[NEW][pair[NEW]].key
    };
    let (mut grown, mut before) = (Vec::with_capacity(pairs.len()), None);
    for ([old, new], after) in gaps(words.each_ref().map(|words| 0..words.len()), pairs) {
        let head = old.clone().zip(new.clone()).map(Pair::from).take_while(|it| fits(before, it));
        let len = grown.len();
        grown.extend(head);
        let [old, new] = [old, new].map(|range| range.start + grown.len() - len..range.end);
        let len = grown.len();
        grown.extend(old.rev().zip(new.rev()).map(Pair::from).take_while(|it| fits(after, it)));
        grown[len..].reverse();
        grown.extend(after);
        before = after;
    }
    grown
}

/// The lines that have content. Their keys leave out spaces, and hold the markup only if `is_exact`.
pub(super) fn lines_of(flat: &Flat<'_>, is_exact: bool) -> Vec<Run> {
    let mut lines: Vec<Run> = Vec::new();
    for (at, atom) in flat.atoms.iter().enumerate().filter(|(_, atom)| atom.is_solid()) {
        let key = (atom.key, is_exact.then(|| flat.parent_of(at).look));
        match lines.last_mut() {
            Some(last) if last.line == atom.line => {
                (last.atoms.end, last.key) = (at + 1, hash((last.key, key)));
            }
            _ => {
                // A heading is often repeated in a menu, which the editor may not have been given.
                let is_heading = is_heading(flat.block_of(at).name());
                lines.push(Run {
                    atoms: at..at + 1,
                    key: hash((is_heading, key)),
                    line: atom.line,
                });
            }
        }
    }
    lines
}

pub(super) fn words_of(flat: &Flat<'_>, passage: Passage, lines: &[Run]) -> Vec<Run> {
    let mut words: Vec<Run> = Vec::new();
    for at in lines.iter().flat_map(|line| line.atoms.clone()) {
        let atom = flat.atoms[at];
        match words.last_mut() {
            Some(last)
                if (last.atoms.end, last.line) == (at, atom.line)
                    && atom.is_letter
                    && flat.atoms[at - 1].is_letter
                    && (passage == Passage::Loading || owner(flat, at - 1) == owner(flat, at)) =>
            {
                (last.atoms.end, last.key) = (at + 1, hash((last.key, atom.key)));
            }
            _ if atom.is_solid() => {
                // Only its attributes tell one `meta` from the next.
                let is_tag = atom.kind == AtomKind::Empty && passage == Passage::Editing;
                let key = if is_tag { flat.parent_of(at).key } else { atom.key };
                words.push(Run { atoms: at..at + 1, key, line: atom.line });
            }
            _ => {}
        }
    }
    words
}

/// The innermost link, button or the like around `atom`. A word does not run on past its edge.
pub(super) fn owner(flat: &Flat<'_>, atom: usize) -> Option<usize> {
    let mut marks = flat.ancestors(atom).take_while(|&at| flat.elements[at].role != Role::Block);
    marks.find(|&at| flat.elements[at].name() == "a" || !is_formatting(flat.elements[at].node))
}

pub(super) fn is_heading(name: &str) -> bool {
    matches!(name.as_bytes(), [b'h', b'1'..=b'6'])
}

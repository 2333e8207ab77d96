//! A merged source whose conflicts are still open. `structure` writes one, and `Merged` holds it.

use super::{Choice, Conflict, ConflictKind, Markers, markers};

#[derive(Clone, Debug, Default)]
pub(super) struct Draft {
    /// Everything that is not in conflict.
    pub(super) text: String,
    pub(super) conflicts: Vec<Conflict>,
    /// For each conflict, the offset in `text` at which it belongs.
    offsets: Vec<usize>,
}

impl Draft {
    pub(super) fn clean(text: String) -> Draft {
        Draft { text, ..Draft::default() }
    }

    /// One conflict, which is the whole of each source.
    pub(super) fn all_in_conflict(kind: ConflictKind, texts: [String; 3]) -> Draft {
        let ranges = texts.each_ref().map(|text| 0..text.len());
        let conflicts = vec![Conflict { kind, texts, ranges }];
        Draft { text: String::new(), conflicts, offsets: vec![0] }
    }

    pub(super) fn push_conflict(&mut self, conflict: Conflict) {
        self.offsets.push(self.text.len());
        self.conflicts.push(conflict);
    }

    pub(super) fn resolve(&self, mut choose: impl FnMut(&Conflict) -> Choice) -> Draft {
        let (mut resolved, mut copied) = (Draft::default(), 0);
        for (at, conflict) in self.offsets.iter().zip(&self.conflicts) {
            resolved.text.push_str(&self.text[std::mem::replace(&mut copied, *at)..*at]);
            match choose(conflict) {
                Choice::Ours => resolved.text.push_str(conflict.ours()),
                Choice::Theirs => resolved.text.push_str(conflict.theirs()),
                Choice::Base => resolved.text.push_str(conflict.base()),
                Choice::Source(source) => resolved.text.push_str(&source),
                Choice::Later => resolved.push_conflict(conflict.clone()),
            }
        }
        resolved.text.push_str(&self.text[copied..]);
        resolved
    }

    pub(super) fn with_markers(&self, style: &Markers) -> String {
        let conflicts = self.offsets.iter().zip(&self.conflicts);
        let conflicts: Vec<_> = conflicts
            .map(|(at, conflict)| (*at, conflict.texts.each_ref().map(String::as_bytes)))
            .collect();
        let marked = markers::write(self.text.as_bytes(), &conflicts, style);
        String::from_utf8(marked).expect("the pieces are UTF-8, and are cut only at line ends")
    }
}

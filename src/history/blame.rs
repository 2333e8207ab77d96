//! Which step wrote each stretch of a version.

use super::{History, VersionId};
use crate::provenance::{Source, Span};

impl History {
    /// The [source](crate::Html::to_source) of the version `id` in stretches, each with the step
    /// that wrote it. Text keeps its step when it is moved, merged in, restored or kept by a
    /// sanitizer. What freed steps wrote belongs to the oldest that is left. `None` if there is no such version.
    ///
    /// It takes time in proportion to the number of steps.
    ///
    /// ```
    /// use coppice_html::{History, Html};
    ///
    /// let mut history = History::new(Html::parse("<p>Tea</p>"));
    /// let first = history.current_id();
    /// let pot = history.commit(history.current().splice_source(6..6, "pot")?);
    ///
    /// let blame = history.blame(pot).unwrap().into_iter().map(|(span, step)| (span.bytes(), step));
    /// assert_eq!(blame.collect::<Vec<_>>(), [(0..6, first), (6..9, pot), (9..13, first)]);
    /// # Ok::<(), coppice_html::edit::SpliceError>(())
    /// ```
    pub fn blame(&self, id: VersionId) -> Option<Vec<(Span, VersionId)>> {
        self.steps.get(id)?;
        let (authors, snapshot) = (self.authors(&[id]), self.text_of(id)?);
        let source = Source::new(String::from_utf8(snapshot.text.to_vec()).ok()?.into());
        // Where each stretch ends.
        let (mut stretches, mut end) = (Vec::<(usize, VersionId)>::new(), 0);
        let numbers = authors.numbered(&snapshot)?.bytes.to_vec();
        for (len, step) in numbers.into_iter().flat_map(|run| authors.of(run)) {
            end += len;
            stretches.pop_if(|(_, before)| *before == step);
            stretches.push((end, step));
        }
        source.has_boundaries(stretches.iter().map(|&(end, _)| end)).then_some(())?;
        let mut start = 0;
        let span = |(end, step)| (source.span(std::mem::replace(&mut start, end)..end), step);
        Some(stretches.into_iter().map(span).collect())
    }
}

//! How two parsed sources of one family differ, at a cost that follows the difference: as ranges of
//! text, and in the form that versions 1 and 2 of the history file store.

use std::ops::Range;

use super::splices::SpliceLayer;
use super::{IdRun, ParsedSource, Placement, Shifts, Splice};
use crate::tree::{Address, AddressMap, Node};

/// How a parsed source differs from a base.
pub(crate) struct SourceDelta {
    /// The changes to the base's text, in order.
    pub(crate) splices: Vec<Splice>,
    /// The nodes that left (`None`), that came, or that did not simply move with their text.
    pub(crate) nodes: Vec<(Address, Option<Placement>)>,
}

impl ParsedSource {
    /// The stretches in which this text differs from that of `base`, a relative: the range of each
    /// in the base and its range here, in order. Between them, the two have the very same bytes.
    pub(crate) fn changed_ranges(&self, base: &ParsedSource) -> Vec<[Range<usize>; 2]> {
        let across = self.shifts_from(base);
        // Layers are merged as they pile up, so the two may each have a layer that holds one and the
        // same earlier splice. The ids of its bytes show that.
        let narrowed = across.gaps().map(|(old, new)| {
            let ids = [base.byte_ids(old.clone()), self.byte_ids(new.clone())];
            let (mut head, mut tail) = common_id_ends(&ids[0], &ids[1]);
            if head + tail > 0 {
                // Ids can come from a file, so the text has the last word.
                let (was, now) =
                    (base.source().slice(old.clone()), self.source().slice(new.clone()));
                let is_same = |a: Option<&str>, b: Option<&str>| a.is_some() && a == b;
                head *= usize::from(is_same(was.get(..head), now.get(..head)));
                tail = tail.min(was.len().min(now.len()) - head);
                tail *=
                    usize::from(is_same(was.get(was.len() - tail..), now.get(now.len() - tail..)));
            }
            [old, new].map(|range| range.start + head..range.end - tail)
        });
        narrowed.filter(|[old, new]| !old.is_empty() || !new.is_empty()).collect()
    }

    /// The parsed source of `root` that `delta` describes. `counts` are the `occurrence_changes`
    /// from this tree to that one.
    ///
    /// # Errors
    ///
    /// If the result would break a promise of [`ParsedSource`], and then says which.
    pub(crate) fn with_delta(
        &self,
        root: &Node,
        SourceDelta { splices, nodes }: SourceDelta,
        counts: &[(&Node, i64)],
    ) -> Result<ParsedSource, &'static str> {
        let ends = || splices.iter().flat_map(|splice| [splice.range.start, splice.range.end]);
        let added: usize = splices.iter().map(|splice| splice.text.len()).sum();
        if !ends().is_sorted()
            || !self.source().has_boundaries(ends())
            || added > ParsedSource::MAX_BYTES - self.source().len()
        {
            return Err("a splice does not lie in its source");
        }

        let placements: AddressMap<Option<Placement>> = nodes.into_iter().collect();
        let mut gains: AddressMap<i64> = placements.keys().map(|&address| (address, 0)).collect();
        for (node, count) in counts.iter().filter(|(node, _)| !node.is_group()) {
            *gains.entry(node.address()).or_default() += count;
        }
        let is_consistent = gains.into_iter().all(|(address, gain)| {
            let was_live = self.identity(address).is_some();
            match (i64::from(was_live) + gain, placements.get(&address)) {
                (1, None) | (0, Some(None)) => was_live,
                (occurrences, placement) => occurrences == 1 && matches!(placement, Some(Some(_))),
            }
        });
        if !is_consistent {
            return Err("the spans of a splice are not those of its tree");
        }
        let next = self.spliced(&splices, root.clone(), placements.iter().map(|(a, b)| (*a, *b)));
        let offsets = placements.values().flatten().flat_map(|own| own.record.offsets());
        match next.source().has_boundaries(offsets) {
            true => Ok(next),
            false => Err("a span does not lie in its source"),
        }
    }

    /// Where the bytes of `base` are in this text, as far as the layers tell.
    fn shifts_from(&self, base: &ParsedSource) -> Shifts {
        let [old_layers, new_layers] = base.layers.as_under(&self.layers).apart_from(&self.layers);
        // Each leads from the last text that the two have in common.
        let to_old = combined(&old_layers, base.source().len());
        let to_new = combined(&new_layers, self.source().len());
        to_old.inverse().then(&to_new)
    }
}

/// The effect of `layers`, newest first, which end in a text of `len` bytes.
fn combined(layers: &[&SpliceLayer], len: usize) -> Shifts {
    layers.iter().fold(Shifts::of(&[], len), |later, layer| layer.shifts.then(&later))
}

/// For how many bytes two texts begin with the same ids, and for how many they end so.
fn common_id_ends(a: &[IdRun], b: &[IdRun]) -> (usize, usize) {
    fn count<'r>(
        pairs: impl Iterator<Item = (&'r IdRun, &'r IdRun)>,
        id: fn(&IdRun) -> u64,
    ) -> u32 {
        let mut count = 0;
        for (a, b) in pairs.take_while(|(a, b)| id(a) == id(b)) {
            count += a.len.min(b.len);
            if a.len != b.len {
                break;
            }
        }
        count
    }
    let head = count(a.iter().zip(b), |run| run.first);
    let tail = count(a.iter().rev().zip(b.iter().rev()), |run| run.first + u64::from(run.len));
    (head as usize, tail as usize)
}

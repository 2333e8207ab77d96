//! The two tags of a new wrapper are changes in two places. These are the checks, for `join`, that they
//! still make a wrapper once the other side's changes are made.

use super::join::{Body, Joiner, MergedPart};
use super::regions::Region;
use super::structure::TokenId;
use super::widen::cover;
use super::{OURS, SIDES, THEIRS};

impl Joiner<'_, '_> {
    /// Whether both sides added one tag in `region`, but not its mate in one place. Two wrappers would
    /// then share an end tag.
    pub(super) fn shares_one_tag(&self, regions: &[Region], region: &Region) -> bool {
        let ranges = &region.ranges;
        let mate = |side: usize, at: usize| {
            let mate = self.structure.tokens[side].other_tag(self.lists[side][at])?;
            Some(cover(regions, side, self.lists[side].binary_search(&mate).ok()?))
        };
        let mut pairs = ranges[OURS].clone().zip(ranges[THEIRS].clone());
        region.only().is_none()
            && ranges[OURS].len() == ranges[THEIRS].len()
            && pairs.any(|(ours, theirs)| {
                mate(OURS, ours).zip(mate(THEIRS, theirs)).is_some_and(|(one, other)| one != other)
            })
    }

    /// The first tag of each element or template block that one side put around something, and that
    /// holds nothing in `parts`, since the other side took that away.
    pub(super) fn emptied_wrappers(&self, parts: &[MergedPart<'_>]) -> Vec<TokenId> {
        let parts = Vec::from_iter(parts.iter().filter(|part| !matches!(part.body, Body::Removal)));
        let emptied = |pair: &[&MergedPart<'_>]| {
            let (side, start) = pair[0].change.filter(|(side, _)| SIDES.contains(side))?;
            let mut mates = self.structure.tokens[side].mates(start);
            let is_closed = mates.any(|(_, all)| {
                all.start == start && all.len() > 2 && pair[1].change == Some((side, all.end - 1))
            });
            let is_new = self.structure.matcher(side).origin(start).is_none();
            (is_closed && is_new).then_some((side, start))
        };
        parts.windows(2).filter_map(emptied).collect()
    }
}

//! Decides which changed stretches must be taken together for the markup to stay sound.
//!
//! The elements that are open are tracked in both sources. A stretch that leaves them different, as
//! a new `<b>` does, starts a group, which lasts until they agree again. A stretch in between stands
//! alone only if it would fit either way: it is text, or lies in a block that both sources have.

use ahash::AHashMap;

use super::steps::{Script, ScriptLine, TagOrWordKind};
use crate::merge::reconcile::flat::{AtomKind, Role};
use crate::tree::sequence::{NEW, OLD};

const HOLD_NO_TEXT: &[&str] = &["table", "thead", "tbody", "tfoot", "tr", "ul", "ol", "dl", "head"];

struct Open<'a> {
    name: &'a str,
    /// For a block whose start tag is kept, that step.
    kept_by: Option<usize>,
}

struct Group {
    first: usize,
    /// How many open elements on each side the group has left alone.
    floors: [usize; 2],
}

/// For each step, the id of its suggestion, if it has one. Ids count up in the order of the source.
pub(super) fn ids(steps: &Script<'_, '_>) -> Vec<Option<usize>> {
    // Each step points to an earlier one of its suggestion, or to itself.
    let mut leaders = Vec::from_iter(0..steps.list.len());
    let (mut open, mut groups) = ([Vec::<Open<'_>>::new(), Vec::new()], Vec::<Group>::new());
    let mut first_logic = None;
    for (index, step) in steps.list.iter().enumerate() {
        let floors = [OLD, NEW].map(|side| follow(steps, index, side, &mut open[side]));
        let parents = [OLD, NEW].map(|side| open[side].get(floors[side].checked_sub(1)?));
        let takes_text =
            parents.iter().flatten().all(|parent| !HOLD_NO_TEXT.contains(&parent.name));
        let [old, new] = parents.map(|parent| parent?.kept_by);
        if !(step.is_kept || (takes_text && is_text(steps, step))) {
            match groups.last() {
                Some(group) if old != new || old <= Some(group.first) => {
                    join(&mut leaders, index, group.first)
                }
                _ => groups.push(Group { first: index, floors }),
            }
        }
        // A group that reaches out of the block that it began in is part of the one around it.
        while let [.., outer, inner] = &groups[..]
            && (floors[OLD] < inner.floors[OLD] || floors[NEW] < inner.floors[NEW])
        {
            join(&mut leaders, outer.first, inner.first);
            groups.pop();
        }
        if let [only] = &mut groups[..] {
            only.floors = [only.floors.into_iter().chain(floors).min().unwrap_or_default(); 2];
        }
        let agree = |group: &mut Group| {
            let [old, new] =
                [OLD, NEW].map(|side| open[side][group.floors[side]..].iter().map(|it| it.name));
            old.len() == new.len() && old.rev().eq(new.rev())
        };
        while groups.pop_if(agree).is_some() {}
        // An `if` that is added or removed needs its `endif`.
        if !step.is_kept && logic(steps, step, OLD) != logic(steps, step, NEW) {
            join(&mut leaders, index, *first_logic.get_or_insert(index));
        }
    }

    let mut numbers = AHashMap::new();
    let ids = steps.list.iter().enumerate().map(|(index, step)| {
        let bytes = steps.bytes(step);
        let [old, new] = [OLD, NEW].map(|side| &steps.flats[side].source[bytes[side].clone()]);
        let next = numbers.len();
        (old != new).then(|| *numbers.entry(leader(&mut leaders, index)).or_insert(next))
    });
    ids.collect()
}

/// Opens and closes the elements of one side of a step, and returns the fewest that were open.
fn follow<'a>(
    steps: &Script<'_, 'a>,
    index: usize,
    side: usize,
    open: &mut Vec<Open<'a>>,
) -> usize {
    let (step, mut floor) = (&steps.list[index], open.len());
    for token in steps.of(step, side) {
        let element = steps.element(side, token);
        match token.kind {
            TagOrWordKind::Start => {
                let kept_by = (step.is_kept && element.role == Role::Block).then_some(index);
                open.push(Open { name: element.name(), kept_by });
            }
            TagOrWordKind::End => drop(open.pop()),
            TagOrWordKind::Word(_) => {}
        }
        floor = floor.min(open.len());
    }
    floor
}

fn is_text(steps: &Script<'_, '_>, step: &ScriptLine) -> bool {
    let mut tokens = steps.of(step, OLD).iter().chain(steps.of(step, NEW));
    tokens.all(|token| matches!(token.kind, TagOrWordKind::Word(_)))
}

/// How many pieces of template code one side of `step` has.
fn logic(steps: &Script<'_, '_>, step: &ScriptLine, side: usize) -> usize {
    steps
        .of(step, side)
        .iter()
        .filter(|token| token.kind == TagOrWordKind::Word(AtomKind::Code))
        .count()
}

fn leader(leaders: &mut [usize], mut step: usize) -> usize {
    while leaders[step] != step {
        leaders[step] = leaders[leaders[step]];
        step = leaders[step];
    }
    step
}

fn join(leaders: &mut [usize], a: usize, b: usize) {
    let (a, b) = (leader(leaders, a), leader(leaders, b));
    leaders[a.max(b)] = a.min(b);
}

//! Which marks of one version stand for which of another, around one atom.

use super::flat::Element;
use crate::edit::mark_family;

/// The one name for all that an editor takes for the same mark.
fn family<'a>(mark: &Element<'a>) -> &'a str {
    match mark.name() {
        "del" => "s",
        name => mark_family(name),
    }
}

/// Most tools write a component's name in lower case.
pub(super) fn is_same_family(one: &Element<'_>, other: &Element<'_>) -> bool {
    family(one).eq_ignore_ascii_case(family(other))
}

/// For each of `marks`, its partner among `others`: an equal one, one of its family, or else one with
/// its attributes under another name.
pub(super) fn pair_marks(
    marks: &[(usize, &Element<'_>)],
    others: &[(usize, &Element<'_>)],
) -> Vec<Option<usize>> {
    let tests: [fn(&Element<'_>, &Element<'_>) -> bool; 3] = [
        |one, other| one.key == other.key,
        is_same_family,
        |one, other| {
            one.node.attributes().next().is_some()
                && one.node.attributes().eq(other.node.attributes())
        },
    ];
    let mut partners = vec![None; marks.len()];
    for test in tests {
        for (index, (_, mark)) in marks.iter().enumerate() {
            let fits = |(at, other): &&(usize, &Element<'_>)| {
                !partners.contains(&Some(*at)) && test(other, mark)
            };
            partners[index] = partners[index].or_else(|| Some(others.iter().find(fits)?.0));
        }
    }
    partners
}

/// Whether two elements called `name` side by side mean what one does. Two of a `select` do not.
#[rustfmt::skip]
pub(super) fn can_be_cut(name: &str) -> bool {
    [
        "a", "abbr", "b", "bdi", "bdo", "big", "cite", "code", "del", "dfn", "em", "font", "i", "ins",
        "kbd", "mark", "nobr", "q", "s", "samp", "small", "span", "strike", "strong", "sub", "sup",
        "time", "tt", "u", "var",
    ]
    .contains(&name)
}

//! Where in a template's tag a new value must stand for it to be the one that counts, in every branch.

use super::blocks::quoted;
use crate::edit::change::error::Refusal;
use crate::syntax::Syntax;
use crate::syntax::languages::{Binding, Logic, Spread};
use crate::syntax::template::{BlockTag, Context, first_word};
use crate::tree::AttributeBuf;

/// Adds `new` to `all`, the attributes of a tag. It goes last, unless code forbids that.
pub(in crate::edit::change) fn add(all: &mut Vec<AttributeBuf>, new: AttributeBuf, syntax: Syntax) {
    let language = syntax.language();
    // After `-%}` the space before it would be lost, and Ember's `as |item|` must end its tag.
    let trims = all.last().is_some_and(|last| syntax.trims(last.value().unwrap_or(last.name()))[1]);
    let at = match trims || all.iter().any(|own| spread(own, syntax) == Some(Spread::FirstWins)) {
        true => all.iter().take_while(|own| is_plain(own, syntax)).count(),
        false => {
            let ends_tag = |own: &&AttributeBuf| {
                own.name().ends_with('|') && (language.logic)(own.name()) == Some(Logic::Scope)
            };
            all.len() - all.iter().rev().take_while(ends_tag).count()
        }
    };
    all.insert(at, new);
}

fn is_plain(own: &AttributeBuf, syntax: Syntax) -> bool {
    let has_code = |text| syntax.code_in(text, Context::Tag).next().is_some();
    !has_code(own.name()) && !own.value().is_some_and(has_code)
}

fn spread(own: &AttributeBuf, syntax: Syntax) -> Option<Spread> {
    match (syntax.language().binding)(own.name())? {
        Binding::Spread(spread) => Some(spread),
        _ => None,
    }
}

/// Moves the attribute called `name`, which has just been set, out of the reach of any spread.
pub(in crate::edit::change) fn past_spreads(
    all: &mut Vec<AttributeBuf>,
    name: &str,
    syntax: Syntax,
) {
    let mut places = (0..all.len()).filter(|&at| syntax.is_same_attribute(all[at].name(), name));
    let (Some(at), None) = (places.next(), places.next()) else { return };
    let is_overridden = all.iter().enumerate().any(|(other, own)| match spread(own, syntax) {
        Some(Spread::FirstWins) => other < at,
        Some(_) => other > at,
        None => false,
    });
    if is_overridden {
        let own = all.remove(at);
        add(all, own, syntax);
    }
}

/// Makes `name`, which has just been added to `all`, give way to what a spread gives.
pub(in crate::edit::change) fn as_default(all: &mut [AttributeBuf], name: &str, syntax: Syntax) {
    let Some(at) = all.iter().position(|own| own.name() == name) else { return };
    let is_first = |own: &AttributeBuf| spread(own, syntax) == Some(Spread::FirstWins);
    match (all.iter().rposition(is_first), all.iter().position(|it| spread(it, syntax).is_some())) {
        (Some(last), _) if at < last => all[at..=last].rotate_left(1),
        (None, Some(first)) if first < at => all[first..=at].rotate_right(1),
        _ => {}
    }
}

/// A block that is open in a tag, or the tag itself.
#[derive(Default)]
struct Block {
    /// The index of its opening tag.
    opener: usize,
    /// What to insert so that each finished branch has the attribute, and whether one of them had it.
    done: Vec<Insertion>,
    has_any: bool,
    has_else: bool,
    /// What to insert so that the branch at hand has it; `None` if it has none at all.
    branch: Option<Vec<Insertion>>,
}

/// The index before which the attribute goes, and the opener of a block that needs an `else` for it.
type Insertion = (usize, Option<usize>);

impl Block {
    fn end_branch(&mut self, at: usize) {
        self.has_any |= self.branch.is_some();
        self.done.extend(self.branch.take().unwrap_or(vec![(at, None)]));
    }
}

/// Gives `new` to each branch that lacks it, if `all` has an attribute of its name only in others:
/// `{% if a %}class="b new"{% endif %}` gets `{% else %} class="new"`.
pub(in crate::edit::change) fn in_every_branch(
    all: &mut Vec<AttributeBuf>,
    new: &AttributeBuf,
    syntax: Syntax,
) -> Result<(), Refusal> {
    let mut open = vec![Block::default()];
    for (at, own) in all.iter().enumerate() {
        let name = own.name();
        if let Some(block) = open.last_mut().filter(|_| syntax.is_same_attribute(name, new.name()))
        {
            block.branch = Some(Vec::new());
        }
        let is_code = syntax.code_in(name, Context::Tag).next() == Some(0..name.len());
        for tag in if is_code { syntax.block_tags(name) } else { Vec::new() } {
            let depth = open.len();
            match (tag, &mut open[..]) {
                (BlockTag::Open(_), _) => open.push(Block { opener: at, ..Block::default() }),
                (BlockTag::Middle, [_, .., block]) => {
                    block.end_branch(at);
                    block.has_else |= is_last_branch(name);
                }
                (BlockTag::Close(_), [.., outer, block]) => {
                    block.end_branch(at);
                    block.done.extend((!block.has_else).then_some((at, Some(block.opener))));
                    // A browser takes the first of two, so only the last such block needs filling.
                    if block.has_any && outer.branch.as_ref().is_none_or(|it| !it.is_empty()) {
                        outer.branch = Some(std::mem::take(&mut block.done));
                    }
                    open.truncate(depth - 1);
                }
                _ => {}
            }
        }
    }
    for (at, opener) in open.swap_remove(0).branch.unwrap_or_default().into_iter().rev() {
        let else_tag = opener.map(|opener| {
            let code = all[opener].name();
            (syntax.language().else_tag)(code, all[at].name()).ok_or_else(|| {
                Refusal::CutsCode(format!(
                    "the tag has {:?} only within {}",
                    new.name(),
                    quoted(code)
                ))
            })
        });
        let else_tag = else_tag.transpose()?.map(AttributeBuf::valueless);
        all.splice(at..at, else_tag.into_iter().chain([new.clone()]));
    }
    Ok(())
}

/// Whether `code` is an `else` with no condition of its own.
fn is_last_branch(code: &str) -> bool {
    let rest = code.find("else").map(|at| &code[at..]).filter(|rest| first_word(rest) == "else");
    rest.is_some_and(|rest| !rest["else".len()..].contains(char::is_alphanumeric))
}

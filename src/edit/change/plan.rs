//! [`Plan`]: the nodes that one call edits, together with their ancestors, as a small tree.
//!
//! `Html::edit`, `edit_all` and `rewrite` fill a plan, and `perform.rs` turns it into a new version.
//! Each ancestor is in it once, and so is rebuilt once however many edits lie below it.

use std::collections::BTreeMap;

use super::EditError;
use super::action::{Action, Content};
use super::attributes::AttributeEdits;
use super::markup::ParsedMarkup;
use super::{Edit, Place, Replacement};
use crate::Html;
use crate::html::noscript::{NoscriptMatches, Surroundings};
use crate::select::Selector;
use crate::syntax::Tag;
use crate::tree::{Node, Path};

/// A node that is edited, or that has an edited descendant.
pub(super) struct Target<'a> {
    pub(super) node: &'a Node,
    /// An earlier target; the root is its own parent.
    pub(super) parent: usize,
    /// Its index among the children of its parent's node.
    pub(super) index: usize,
    pub(super) children: Branches,
    pub(super) actions: Vec<Action>,
    /// Whether a selector matched it, so that its edit comes from `rewrite`'s handler.
    pub(super) is_match: bool,
    pub(super) is_moved: bool,
    /// Whether it is or lies in a `form`, where the parser ignores the start tag of another.
    pub(super) is_in_form: bool,
    /// Whether it is or lies in an element in which white space is content.
    pub(super) is_preformatted: bool,
    /// Whether its node was rebuilt with text that is still to be joined.
    pub(super) is_loose: bool,
    pub(super) outcome: Outcome,
}

/// What takes a target's place. The default is nothing.
#[derive(Clone)]
pub(super) enum Outcome {
    One(Node),
    Many(Vec<Node>),
    /// The children of this container, which was unwrapped.
    ChildrenOf(Node),
}

impl Default for Outcome {
    fn default() -> Outcome {
        Outcome::Many(Vec::new())
    }
}

/// The targets among a target's children, by their index there. Most have one, which takes no
/// allocation.
#[derive(Default)]
pub(super) struct Branches {
    first: Option<(usize, usize)>,
    later: BTreeMap<usize, usize>,
}

impl Branches {
    pub(super) fn is_empty(&self) -> bool {
        self.first.is_none()
    }

    /// Each index with its target, in order.
    pub(super) fn iter(&self) -> impl Iterator<Item = (usize, usize)> {
        self.first.into_iter().chain(self.later.iter().map(|(&index, &target)| (index, target)))
    }

    fn get_or_insert(&mut self, index: usize, new: usize) -> usize {
        match self.first {
            Some((first, target)) if first == index => target,
            Some((first, _)) if first < index => *self.later.entry(index).or_insert(new),
            _ => {
                self.later.extend(self.first.replace((index, new)));
                new
            }
        }
    }
}

pub(super) struct Plan<'a> {
    pub(super) page: &'a Html,
    pub(super) targets: Vec<Target<'a>>,
    /// The markup that has been parsed for insertion.
    pub(super) parsed: Vec<ParsedMarkup>,
    /// The changes to the attributes of every match, if they are the same for all.
    pub(super) match_attributes: Option<&'a AttributeEdits<'a>>,
    /// How many matches have been changed so far, if they are being counted.
    pub(super) changed_matches: Option<usize>,
    /// Where the matches came from, if there are any.
    pub(super) matching: Option<Matching<'a>>,
    /// The matches inside each `noscript`, by its target.
    pub(super) noscripts: BTreeMap<usize, NoscriptMatches>,
    /// False if the source is known to have no `/>` that closed nothing.
    pub(super) may_have_idle_slash: bool,
}

/// A selector with the tree that it was matched in. The plan's page is at `path` in that tree.
#[derive(Clone)]
pub(super) struct Matching<'a> {
    pub(super) selector: &'a Selector,
    pub(super) root: Node,
    pub(super) path: Path,
}

pub(super) const ROOT: usize = 0;

impl<'a> Plan<'a> {
    pub(super) fn new(page: &'a Html) -> Plan<'a> {
        let mut targets = Vec::with_capacity(16);
        targets.push(Target::new(page.document(), ROOT, 0, None));
        Plan {
            page,
            targets,
            parsed: Vec::new(),
            match_attributes: None,
            changed_matches: None,
            matching: None,
            noscripts: BTreeMap::new(),
            may_have_idle_slash: true,
        }
    }

    /// An empty plan for a whole `page`, in which `selector` has matches.
    pub(super) fn in_page(page: &'a Html, selector: Option<&'a Selector>) -> Plan<'a> {
        let mut plan = Plan::new(page);
        plan.note_matching(selector);
        plan
    }

    fn note_matching(&mut self, selector: Option<&'a Selector>) {
        self.may_have_idle_slash = self.page.may_have_idle_slash();
        let (root, path) = (self.page.document().clone(), Path::root());
        self.matching = selector.map(|selector| Matching { selector, root, path });
    }

    /// An empty plan for the `content` of a `noscript`, in which `selector` has matches.
    pub(super) fn in_noscript(
        content: &'a Html,
        surroundings: &Surroundings,
        selector: Option<&'a Selector>,
    ) -> Plan<'a> {
        let mut plan = Plan::new(content);
        for above in surroundings.way_up().map(|it| Target::new(it.node(), ROOT, 0, None)) {
            plan.targets[ROOT].is_in_form |= above.is_in_form;
            plan.targets[ROOT].is_preformatted |= above.is_preformatted;
        }
        let (root, path) = (surroundings.around(content), surroundings.path.clone());
        plan.matching = selector.map(|selector| Matching { selector, root, path });
        plan
    }

    pub(super) fn add(&mut self, path: &Path, edit: Edit) -> Result<(), EditError> {
        let target = self.find(path)?;
        for action in &edit.0 {
            if let Action::MoveTo(place, destination) = action {
                let destination = self.find(destination)?;
                self.targets[destination]
                    .actions
                    .push(Action::Insert(*place, Content::Moved(target)));
                self.targets[target].is_moved = true;
                if edit.0.iter().any(|action| matches!(action, Action::Tidy))
                    && !self.targets[destination].is_tidy()
                {
                    self.targets[destination].actions.push(Action::Tidy);
                }
            }
        }
        match &mut self.targets[target].actions {
            actions if actions.is_empty() => *actions = edit.0,
            actions => actions.extend(edit.0),
        }
        Ok(())
    }

    /// `parsed` is a `noscript` with its content, if that has been parsed already.
    pub(super) fn add_matches(
        &mut self,
        selector: &'a Selector,
        parsed: Option<&(Node, Html)>,
    ) -> Result<(), EditError> {
        self.mark_matches(selector);
        for noscript in self.page.matches_in_noscript(selector, parsed) {
            let target = self.find(&noscript.surroundings.path)?;
            self.noscripts.insert(target, noscript);
        }
        self.note_matching(Some(selector));
        Ok(())
    }

    /// Makes a target of each match of `selector` in the tree itself.
    pub(super) fn mark_matches(&mut self, selector: &Selector) {
        let mut matches = self.page.select(selector);
        let mut trail = vec![ROOT];
        while let Some((kept, further)) = matches.next_turn() {
            trail.truncate(kept + 1);
            for (index, node) in further {
                trail.push(self.child(trail[trail.len() - 1], index, node));
            }
            self.targets[trail[trail.len() - 1]].is_match = true;
        }
    }

    pub(super) fn path(&self, target: usize) -> Path {
        let upward = std::iter::successors(Some(target), |&at| Some(self.targets[at].parent));
        let mut indexes: Vec<usize> =
            upward.take_while(|&at| at != ROOT).map(|at| self.targets[at].index).collect();
        indexes.reverse();
        indexes.into()
    }

    /// The target for a child of `parent`, once the targets among those children have their
    /// outcomes. If the child was no target, it becomes one whose outcome is itself.
    pub(super) fn finished_child(&mut self, parent: usize, index: usize) -> Option<usize> {
        let (node, next) = (self.targets[parent].node.children().get(index)?, self.targets.len());
        let child = self.child(parent, index, node);
        if child == next {
            self.targets[child].outcome = Outcome::One(node.clone());
        }
        Some(child)
    }

    pub(super) fn find(&mut self, path: &Path) -> Result<usize, EditError> {
        let step = |parent: usize, &index: &usize| {
            let node = self.targets[parent].node.children().get(index)?;
            Some(self.child(parent, index, node))
        };
        path.indexes()
            .iter()
            .try_fold(ROOT, step)
            .ok_or_else(|| EditError::StalePath { path: path.clone() })
    }

    fn child(&mut self, parent: usize, index: usize, node: &'a Node) -> usize {
        let next = self.targets.len();
        let child = self.targets[parent].children.get_or_insert(index, next);
        if child == next {
            self.targets.push(Target::new(node, parent, index, Some(&self.targets[parent])));
        }
        child
    }
}

impl<'a> Target<'a> {
    fn new(node: &'a Node, parent: usize, index: usize, above: Option<&Target<'a>>) -> Target<'a> {
        Target {
            node,
            parent,
            index,
            children: Branches::default(),
            actions: Vec::new(),
            is_match: false,
            is_moved: false,
            is_in_form: node.html_tag() == Tag::Form || above.is_some_and(|it| it.is_in_form),
            is_preformatted: matches!(node.tag(), Tag::Pre | Tag::Listing | Tag::Textarea)
                || above.is_some_and(|it| it.is_preformatted),
            is_loose: false,
            outcome: Outcome::default(),
        }
    }

    pub(super) fn is_tidy(&self) -> bool {
        self.actions.iter().any(|action| matches!(action, Action::Tidy))
    }

    pub(super) fn inserted_at(&self, place: Place) -> impl Iterator<Item = &Content> {
        self.actions.iter().filter_map(move |action| match action {
            Action::Insert(at, content) if *at == place => Some(content),
            _ => None,
        })
    }

    pub(super) fn text_replacements(&self) -> impl Iterator<Item = &Replacement> {
        self.actions.iter().filter_map(|action| match action {
            Action::ReplaceInText(replacement) => Some(replacement),
            _ => None,
        })
    }

    /// Whether its outcome leaves its old place empty.
    pub(super) fn leaves_nothing(&self) -> bool {
        self.is_moved
            || match &self.outcome {
                Outcome::One(_) => false,
                Outcome::Many(nodes) => nodes.is_empty(),
                Outcome::ChildrenOf(inner) => inner.children().is_empty(),
            }
    }

    /// Whether its own actions made any difference to the node that they were `given`.
    pub(super) fn differs_from(&self, given: &Node) -> bool {
        self.actions.iter().any(Action::inserts_sibling)
            || match &self.outcome {
                Outcome::One(node) => node != given,
                Outcome::Many(nodes) => nodes[..] != *std::slice::from_ref(given),
                Outcome::ChildrenOf(_) => true,
            }
    }

    pub(super) fn is_unwrapped(&self) -> bool {
        self.actions.iter().any(|action| matches!(action, Action::Unwrap))
    }
}

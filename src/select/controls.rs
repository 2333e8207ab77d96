//! The state that a browser gives each form control on loading a page, for `:checked`, `:disabled`
//! and `:enabled`.
//!
//! A radio button is unchecked by a later one of its group, which may be anywhere in the page. So
//! all states are worked out together, in one pass over the subtrees that have controls.

use std::cell::RefCell;
use std::sync::Arc;

use ahash::AHashMap;

use crate::syntax::{Tag, leading_number};
use crate::tree::{AddressMap, Node};

#[rustfmt::skip]
const CONTROLS: [Tag; 7] = [
    Tag::Button, Tag::Fieldset, Tag::Input, Tag::Optgroup, Tag::Option, Tag::Select, Tag::Textarea,
];

/// The states of a page with more controls than this are kept for the next search.
const MANY_CONTROLS: usize = 256;

thread_local! {
    /// The last such page. Without it, a search in each row of a long form would read all the rows.
    /// The root is held so that no other node can take its address.
    static LAST: RefCell<Option<(Node, Arc<Controls>)>> = const { RefCell::new(None) };
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ControlState {
    Checked,
    Disabled,
    Enabled,
}

/// The [summary bits](Tag::summary_bit) of the elements that can have a state.
pub(super) fn control_names() -> u64 {
    CONTROLS.iter().fold(0, |names, tag| names | tag.summary_bit())
}

/// An index into `Controls::places`.
type PlaceId = usize;

/// A node that the pass came to.
struct Place {
    parent: Option<PlaceId>,
    index: usize,
    is_checked: bool,
    is_disabled: bool,
}

#[derive(Default)]
pub(super) struct Controls {
    places: Vec<Place>,
    /// A place of each control.
    by_node: AddressMap<PlaceId>,
    /// The children of each place, if some control occurs twice, so that its address does not tell.
    by_path: Option<AHashMap<(PlaceId, usize), PlaceId>>,
}

impl Controls {
    pub(super) fn of(root: &Node) -> Arc<Controls> {
        LAST.with_borrow_mut(|last| {
            if let Some((_, known)) = last.as_ref().filter(|(page, _)| Node::ptr_eq(page, root)) {
                return known.clone();
            }
            let controls = Arc::new(Pass::default().run(root));
            let is_large = controls.by_node.len() > MANY_CONTROLS;
            *last = is_large.then(|| (root.clone(), controls.clone()));
            controls
        })
    }

    /// Whether `element` is a control in `state`. `way_up` is its path, last index first.
    pub(super) fn is(
        &self,
        state: ControlState,
        element: &Node,
        way_up: impl Iterator<Item = usize>,
    ) -> bool {
        let place = self.by_node.get(&element.address()).and_then(|&place| {
            let Some(by_path) = &self.by_path else { return Some(place) };
            let mut path = Vec::from_iter(way_up).into_iter().rev();
            path.try_fold(0, |parent, index| by_path.get(&(parent, index)).copied())
        });
        place.is_some_and(|place| match state {
            ControlState::Checked => self.places[place].is_checked,
            ControlState::Disabled => self.places[place].is_disabled,
            ControlState::Enabled => !self.places[place].is_disabled,
        })
    }
}

/// What the elements around a node mean for it.
#[derive(Clone, Copy, Default)]
struct Surroundings {
    /// The root, or the `template` that it is in, whose content is a tree of its own.
    tree: PlaceId,
    form: Option<PlaceId>,
    in_disabled_fieldset: bool,
    /// The `select` that an option here would belong to.
    select: Option<Select>,
    /// If it is in an `optgroup`, whether that has `disabled`.
    group: Option<bool>,
}

#[derive(Clone, Copy)]
struct Select {
    place: PlaceId,
    is_multiple: bool,
    /// Whether it is a drop-down list, which shows its first enabled option if none is `selected`.
    has_default: bool,
}

/// Controls of which only one can be checked.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Group<'a> {
    Options(PlaceId),
    /// The radio buttons of one name in this form, or those in this tree that have no form.
    Radios(PlaceId, &'a str),
}

/// Meets the controls in the order of the page, as a browser's parser does.
#[derive(Default)]
struct Pass<'a> {
    controls: Controls,
    has_repeats: bool,
    checked: AHashMap<Group<'a>, PlaceId>,
    /// The first form of each id in each tree.
    forms: AHashMap<(PlaceId, &'a str), PlaceId>,
    /// The radio buttons, with their names, whose `form` names one that has not come yet.
    waiting: AHashMap<(PlaceId, &'a str), Vec<(PlaceId, &'a str)>>,
    /// In `<table><form><tr>` the parser leaves the form empty, yet gives it the controls that follow.
    /// This is such a form, and the depth of its table.
    table_form: Option<(PlaceId, usize)>,
}

/// A node whose children the pass is among.
struct Open<'a> {
    node: &'a Node,
    place: PlaceId,
    inside: Surroundings,
    next: usize,
    has_had_legend: bool,
}

impl<'a> Pass<'a> {
    fn run(mut self, root: &'a Node) -> Controls {
        let names = control_names() | Tag::Form.summary_bit() | Tag::Legend.summary_bit();
        let mut open = vec![self.enter(root, None, 0, Surroundings::default())];
        while let Some(parent) = open.last_mut() {
            let Some((index, node)) = parent.node.children().next_holding(parent.next, names)
            else {
                open.pop();
                self.table_form.take_if(|(_, depth)| open.len() <= *depth);
                continue;
            };
            parent.next = index + 1;
            // A `fieldset` disables all that it holds, except in its first `legend`.
            let is_exempt = node.html_tag() == Tag::Legend
                && !std::mem::replace(&mut parent.has_had_legend, true);
            let mut around = parent.inside;
            around.in_disabled_fieldset |= !is_exempt
                && parent.node.html_tag() == Tag::Fieldset
                && parent.node.has_attribute("disabled");
            let entered = self.enter(node, Some(parent.place), index, around);
            if node.html_tag() == Tag::Form && node.children().is_empty() {
                let is_part = |tag| matches!(tag, Tag::Tbody | Tag::Tfoot | Tag::Thead | Tag::Tr);
                let mut above = open.iter().map(|open| open.node.html_tag()).enumerate().rev();
                let table = above.find(|&(_, tag)| !is_part(tag)).filter(|it| it.1 == Tag::Table);
                self.table_form = table.map(|(depth, _)| (entered.place, depth));
            }
            open.push(entered);
        }
        let places = self.controls.places.iter().enumerate();
        let steps = places.filter_map(|(id, place)| Some(((place.parent?, place.index), id)));
        self.controls.by_path = self.has_repeats.then(|| steps.collect());
        self.controls
    }

    fn enter(
        &mut self,
        node: &'a Node,
        parent: Option<PlaceId>,
        index: usize,
        around: Surroundings,
    ) -> Open<'a> {
        let (tag, place) = (node.html_tag(), self.controls.places.len());
        // An `optgroup` in another belongs to no `select`.
        let select = around.select.filter(|_| tag != Tag::Optgroup || around.group.is_none());
        let in_disabled_select =
            select.is_some_and(|it| self.controls.places[it.place].is_disabled);
        let is_marked = node.has_attribute("disabled");
        let is_disabled = match tag {
            Tag::Option => is_marked || in_disabled_select || around.group == Some(true),
            Tag::Optgroup => is_marked || in_disabled_select,
            _ => is_marked || around.in_disabled_fieldset,
        };
        self.controls.places.push(Place { parent, index, is_checked: false, is_disabled });
        if CONTROLS.contains(&tag) {
            self.has_repeats |= self.controls.by_node.insert(node.address(), place).is_some();
        }

        let mut inside = around;
        match tag {
            Tag::Template => inside = Surroundings { tree: place, ..Surroundings::default() },
            Tag::Form => {
                inside.form = Some(place);
                self.form(node, place, around.tree);
            }
            Tag::Input if node.has_attribute("checked") => self.checked_input(node, place, around),
            Tag::Select => {
                let is_multiple = node.has_attribute("multiple");
                let size = node.attribute("size").and_then(leading_number).unwrap_or(1);
                let has_default = !is_multiple && size <= 1;
                (inside.select, inside.group) =
                    (Some(Select { place, is_multiple, has_default }), None);
            }
            Tag::Optgroup => (inside.select, inside.group) = (select, Some(is_marked)),
            Tag::Datalist => (inside.select, inside.group) = (None, None),
            Tag::Option => {
                (inside.select, inside.group) = (None, None);
                let group = select.filter(|it| !it.is_multiple).map(|it| Group::Options(it.place));
                let is_default = select.is_some_and(|select| select.has_default)
                    && !is_marked
                    && around.group != Some(true)
                    && group.is_some_and(|group| !self.checked.contains_key(&group));
                if is_default || node.has_attribute("selected") {
                    self.check(place, group);
                }
            }
            _ => {}
        }
        Open { node, place, inside, next: 0, has_had_legend: false }
    }

    fn checked_input(&mut self, input: &'a Node, place: PlaceId, around: Surroundings) {
        let kind = input.attribute("type").unwrap_or_default();
        if kind.eq_ignore_ascii_case("checkbox") {
            self.check(place, None);
        } else if kind.eq_ignore_ascii_case("radio") {
            let name = input.attribute("name").filter(|name| !name.is_empty());
            let form = match input.attribute("form").map(|id| (around.tree, id)) {
                None => self.table_form.map(|(form, _)| form).max(around.form),
                Some(id) if self.forms.contains_key(&id) => Some(self.forms[&id]),
                Some(id) => {
                    self.waiting.entry(id).or_default().extend(name.map(|name| (place, name)));
                    None
                }
            };
            self.check(place, name.map(|name| Group::Radios(form.unwrap_or(around.tree), name)));
        }
    }

    /// Notes a form's id, and moves the radio buttons that have named it into its groups.
    fn form(&mut self, form: &'a Node, place: PlaceId, tree: PlaceId) {
        let Some(id) = form.attribute("id").filter(|id| !id.is_empty()) else { return };
        self.forms.entry((tree, id)).or_insert(place);
        for (radio, name) in self.waiting.remove(&(tree, id)).unwrap_or_default() {
            if self.controls.places[radio].is_checked {
                self.checked.remove(&Group::Radios(tree, name));
                self.checked.insert(Group::Radios(place, name), radio);
            }
        }
    }

    /// Checks the control at `place`, in place of any other of its `group`.
    fn check(&mut self, place: PlaceId, group: Option<Group<'a>>) {
        if let Some(earlier) = group.and_then(|group| self.checked.insert(group, place)) {
            self.controls.places[earlier].is_checked = false;
        }
        self.controls.places[place].is_checked = true;
    }
}

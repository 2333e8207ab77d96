//! `selectedcontent`, which shows a copy of its `select`'s selected option:
//! <https://html.spec.whatwg.org/multipage/form-elements.html#the-selectedcontent-element>.

use ahash::AHashMap;

use super::TreeBuilder;
use super::insert::InsertionPoint;
use crate::parse::drafts::{Content, DraftId};
use crate::parse::standard::tokenizer::TagToken;
use crate::syntax::Tag;

#[derive(Debug, Default)]
pub(super) struct Selects {
    by_element: AHashMap<DraftId, Select>,
    /// The options that were selected when they were opened and are open still, each with its
    /// `select`.
    open_options: AHashMap<DraftId, DraftId>,
    disabled_groups: ahash::AHashSet<DraftId>,
}

#[derive(Debug, Default)]
struct Select {
    multiple: bool,
    /// Whether the first option is selected when none says that it is.
    has_default: bool,
    selected: Option<DraftId>,
    has_display: bool,
    /// The first `selectedcontent` and its depth, unless it is disabled.
    display: Option<(DraftId, u32)>,
}

impl TreeBuilder<'_> {
    pub(super) fn insert_select(&mut self, token: &TagToken) {
        let element = self.insert(token);
        let multiple = self.attribute(token, "multiple").is_some();
        let has_default = !self.attribute(token, "size").is_some_and(is_above_one);
        self.selects
            .by_element
            .insert(element, Select { multiple, has_default, ..Select::default() });
    }

    pub(super) fn insert_optgroup(&mut self, token: &TagToken) {
        let element = self.insert(token);
        if self.attribute(token, "disabled").is_some() {
            self.selects.disabled_groups.insert(element);
        }
    }

    pub(super) fn insert_option(&mut self, token: &TagToken) {
        let owner = self.owner_of_option();
        let in_disabled_group = self.selects.disabled_groups.contains(&self.stack.current().node);
        let option = self.insert(token);
        let Some(owner) = owner else { return };
        let chosen = self.attribute(token, "selected").is_some();
        let disabled = in_disabled_group || self.attribute(token, "disabled").is_some();
        let select = self.selects.by_element.entry(owner).or_default();
        if chosen || (select.selected.is_none() && select.has_default && !disabled) {
            select.selected = Some(option);
            self.selects.open_options.insert(option, owner);
        }
    }

    /// The `select` to which an option inserted now would belong.
    fn owner_of_option(&self) -> Option<DraftId> {
        let stack = &self.stack;
        let select = &stack[stack.last(Tag::Select)];
        let barrier = stack.last_of(&[Tag::Datalist, Tag::Option, Tag::Template]);
        let second_group = stack[stack.last(Tag::Optgroup)].namesake_below;
        (select.rank > stack[barrier].rank.max(stack[second_group].rank)).then_some(select.node)
    }

    pub(super) fn insert_selectedcontent(&mut self, token: &TagToken) {
        // What lies outside a template is no ancestor of its content.
        let floor = self.stack.rank(Tag::Template);
        let mut entry = self.stack.last(Tag::Select);
        let disablers = [
            self.stack.last_of(&[Tag::Option, Tag::Selectedcontent]),
            self.stack[entry].namesake_below,
        ];
        let enabled = disablers.iter().all(|&disabler| self.stack[disabler].rank <= floor);
        let element = self.insert(token);
        while self.stack[entry].rank > floor {
            let select = self.selects.by_element.entry(self.stack[entry].node).or_default();
            if std::mem::replace(&mut select.has_display, true) {
                break;
            }
            select.display = (enabled && !select.multiple).then_some((element, self.stack.depth));
            if let (Some(option), Some(display)) = (select.selected, select.display) {
                self.show(option, display);
            }
            entry = self.stack[entry].namesake_below;
        }
    }

    #[inline(never)]
    pub(super) fn option_closed(&mut self, option: DraftId) {
        let Some(owner) = self.selects.open_options.remove(&option) else { return };
        if let Some(&Select { selected, display: Some(display), .. }) =
            self.selects.by_element.get(&owner)
            && selected == Some(option)
        {
            self.show(option, display);
        }
    }

    /// Replaces the children of a `selectedcontent` with deep copies of those of `option`.
    fn show(&mut self, option: DraftId, (display, depth): (DraftId, u32)) {
        while let Some(child) = self.arena[display].first_child {
            self.arena.detach(child);
        }
        let mut pending = vec![(self.arena[option].first_child, display, depth + 1)];
        while let Some((original, parent, depth)) = pending.pop() {
            let Some(original) = original.filter(|_| !self.meter.has_failed()) else { continue };
            let mut content = self.arena[original].content;
            if let Content::JoinedText(index) = content {
                // Either node may yet have text added to it.
                content = Content::JoinedText(self.arena.joined.len() as u32);
                self.arena.joined.push(self.arena.joined[index as usize].clone());
            }
            let copy = self.create_copy(content, None);
            self.put(copy, InsertionPoint { parent, next: None, depth });
            pending.push((self.arena[original].next, parent, depth));
            pending.push((self.arena[original].first_child, copy, depth + 1));
        }
    }
}

/// Whether the rules for parsing non-negative integers read `value` as 2 or more.
fn is_above_one(value: &str) -> bool {
    let value = value.trim_ascii_start();
    let digits = value.strip_prefix('+').unwrap_or(value).trim_start_matches('0');
    matches!(digits.as_bytes(), [b'2'..=b'9', ..] | [b'1', b'0'..=b'9', ..])
}

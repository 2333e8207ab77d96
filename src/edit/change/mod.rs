//! `Html::edit`, `edit_all` and `rewrite`: checked changes, at a cost that follows the change.
//!
//! Each call collects its targets in a `Plan` (`plan.rs`), which is checked (`conflicts.rs`) and
//! then carried out (`perform.rs`). The other files each make one kind of change or one check.

mod action;
mod admit;
mod attributes;
#[cfg(feature = "recipe")]
mod catalogue;
mod check;
mod children;
mod conflicts;
mod each;
mod edit;
mod error;
mod exposure;
mod insert;
mod lines;
mod markup;
mod matches;
mod order;
mod perform;
mod plain_attribute;
mod plan;
mod replacement;
mod self_closed;
mod slug;
mod template;
mod text;
mod tidy;
mod tokens;
mod unbuilt;
mod urls;
mod wildcard;

use action::Action;
use attributes::AttributeEdits;
#[cfg(feature = "recipe")]
pub use catalogue::{ACTIONS, ActionError, Form, NamedAction};
pub(super) use each::check_respelled;
pub use edit::{Edit, Place, UnknownPlace};
pub use error::EditError;
pub(super) use markup::parse_markup_in;
use perform::Handler;
use plan::Plan;
pub use replacement::Replacement;
#[cfg(feature = "recipe")]
pub use replacement::ReplacementError;
use unbuilt::Edits;

pub(super) use template::classes::{Joining, with_item};
pub use template::leftovers::Leftover;
pub(super) use template::logic::as_group;
pub(crate) use template::logic::parts_branches;
pub(super) use template::ranges::parted_logic;

use crate::Html;
use crate::select::{Selector, ToSelector};
use crate::tree::{Node, Path};

/// How many actions are so few that sorting them once for all matches would save nothing.
const FEW_ACTIONS: usize = 4;

impl Html {
    /// Puts `node` in place of the node at `path`. Short for [`Html::edit`] with [`Edit::replace`].
    ///
    /// ```
    /// use coppice_html::{Html, Node, Path};
    ///
    /// let page = Html::parse("<p>old</p><hr>");
    /// let edited = page.replace(&Path::from([0, 0]), "1 < 2")?;
    /// assert_eq!(edited.to_html(), "<p>1 &lt; 2</p><hr>");
    /// assert!(Node::ptr_eq(&edited.document().children()[1], &page.document().children()[1]));
    /// # Ok::<(), coppice_html::edit::EditError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`Html::edit`].
    pub fn replace(&self, path: &Path, node: impl Into<Node>) -> Result<Html, EditError> {
        self.edit(path, Edit::replace(node))
    }

    /// Makes one edit at `path`.
    ///
    /// It copies that node's ancestors and shares the rest. Time and memory follow the node's depth
    /// and the nodes added or removed, however large the document or wide a parent is.
    ///
    /// ```
    /// use coppice_html::{Edit, Html, Path, Place};
    ///
    /// let page = Html::parse("<ul><li>b</li></ul>");
    /// let longer = page.edit(&Path::from([0]), Edit::insert_markup(Place::Start, "<li>a</li>"))?;
    /// assert_eq!(longer.to_html(), "<ul><li>a</li><li>b</li></ul>");
    /// # Ok::<(), coppice_html::edit::EditError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If there is no node at `path`, the edit does not apply to that node, or the result could
    /// not be written or is past a limit.
    pub fn edit(&self, path: &Path, edit: impl Into<Edit>) -> Result<Html, EditError> {
        let mut plan = Plan::new(self);
        plan.add(path, edit.into())?;
        plan.perform(None)
    }

    /// Makes many edits at once, or none of them. Every path is one of this version, so no edit
    /// shifts the target of another.
    ///
    /// ```
    /// use coppice_html::{Edit, Html, Path};
    ///
    /// let page = Html::parse("<hr><p>a</p>");
    /// let edits = [(Path::from([0]), Edit::remove()), (Path::from([1]), Edit::set_text("b"))];
    /// assert_eq!(page.edit_all(edits)?.to_html(), "<p>b</p>");
    /// # Ok::<(), coppice_html::edit::EditError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`Html::edit`], and [`EditError::Conflict`] if one edit would undo or discard another.
    pub fn edit_all(
        &self,
        edits: impl IntoIterator<Item = (Path, Edit)>,
    ) -> Result<Html, EditError> {
        let mut plan = Plan::new(self);
        edits.into_iter().try_for_each(|(path, edit)| plan.add(&path, edit))?;
        plan.perform(None)
    }

    /// Edits every element that `selector` matches. `f` returns an [`Edit`], a node to put in the
    /// element's place, or an `Option<Edit>` to skip some.
    ///
    /// `f` gets the matched node, which has no parent. To decide by ancestors, or to fail, use
    /// [`Html::select`] and pass the paths to [`Html::edit_all`].
    ///
    /// The matches are those in this version. `f` gets them in document order, except that a match
    /// inside another comes first, and the outer one is then handed over with it rewritten. If its
    /// child was unwrapped, the text among its children is not joined until `f` has returned, so
    /// unwrapping costs the same however deeply the matches nest.
    /// The markup that a `noscript` holds as text has matches too.
    /// Subtrees that lack the names which the selector needs are not visited.
    ///
    /// ```
    /// use coppice_html::{Edit, Html};
    ///
    /// let page = Html::parse(r#"<img src="a.png"><script src="/track.js"></script>"#);
    /// let page = page
    ///     .rewrite("img:not([loading])", |image| image.with_attribute("loading", "lazy"))?
    ///     .rewrite("script[src*=track]", |_| Edit::remove())?;
    /// assert_eq!(page.to_html(), r#"<img src="a.png" loading="lazy">"#);
    /// # Ok::<(), coppice_html::edit::EditError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`Html::edit`], if the selector is not valid, and if `f` returns a move.
    pub fn rewrite<E: Into<Edit>>(
        &self,
        selector: &(impl ToSelector + ?Sized),
        mut f: impl FnMut(&Node) -> E,
    ) -> Result<Html, EditError> {
        self.rewrite_by(&selector.to_selector()?, Edits::Each(&mut |node| f(node).into()))
    }

    /// [`Html::rewrite`] with the same `edit` for every match. Since nothing looks at the matches, a page
    /// that was just parsed need not build their nodes, and this is the quickest way to rewrite it.
    ///
    /// ```
    /// use coppice_html::{Edit, Html};
    ///
    /// let page = Html::parse("<A HREF=/a>one</A>").rewrite_all("a", &Edit::set_attribute("rel", "me"))?;
    /// assert_eq!(page.to_source()?, r#"<A HREF=/a rel="me">one</A>"#);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`Html::rewrite`].
    pub fn rewrite_all(
        &self,
        selector: &(impl ToSelector + ?Sized),
        edit: &Edit,
    ) -> Result<Html, EditError> {
        self.rewrite_by(&selector.to_selector()?, Edits::Same(edit, &mut 0))
    }

    fn rewrite_by(&self, selector: &Selector, mut given: Edits<'_>) -> Result<Html, EditError> {
        let Some(other) = self.is_loaded().then(|| self.other_reading()).flatten() else {
            return Ok(self.rewrite_with(selector, given, false)?.0);
        };
        let rewrite = |page: &Html, handler: Handler<'_>| {
            Ok::<_, EditError>(page.rewrite_with(selector, Edits::Each(handler), false)?.0)
        };
        // A handler must be called only once for each match, so the other reading gets the same answers.
        let mut edits: Vec<Edit> = Vec::new();
        let edited = rewrite(self, &mut |node| {
            let edit = given.of(node).into_owned();
            edits.push(edit.clone());
            edit
        })?;
        let matches_alike = other.page.select(selector).count() == edits.len();
        // A node that was made from one of this tree has no place in the other.
        let is_bound = |edit: &Edit| edit.0.iter().any(|it| matches!(it, Action::Replace(..)));
        if !matches_alike || edits.iter().any(is_bound) {
            return Ok(other.confirm_if(edited, matches_alike));
        }
        let mut edits = edits.into_iter();
        let again = rewrite(&other.page, &mut |_| edits.next().unwrap_or_default()).ok();
        Ok(other.confirm(edited, again))
    }

    /// [`Html::rewrite`] with one edit for every match, as a recipe's rule has. It also returns how
    /// many elements matched, and how many of those changed.
    ///
    /// A rule may rename hundreds of classes on `*`, so the edit is checked and sorted only once.
    pub(crate) fn rewrite_alike(
        &self,
        selector: &Selector,
        edit: &Edit,
    ) -> Result<(Html, usize, usize), EditError> {
        // In a template, text may lie outside every element. These two selectors mean all of it.
        let reaches_top = self.syntax().is_some()
            && matches!(selector.as_str().trim(), "*" | ":root")
            && edit.0.iter().any(|it| matches!(it, Action::ReplaceInText(_)));
        if (self.is_unbuilt() && edit.0.len() <= FEW_ACTIONS && !reaches_top)
            || plain_attribute::lone_setting(&edit.0).is_some()
        {
            let mut matched = 0;
            let (html, changed) =
                self.rewrite_with(selector, Edits::Same(edit, &mut matched), true)?;
            return Ok((html, matched, changed));
        }
        self.document().check_size()?;
        let attributes = conflicts::check_actions(&edit.0, self.syntax())
            .and_then(|()| AttributeEdits::of(&edit.0, self.syntax()));
        let rest = Edit(edit.0.iter().filter(|it| !it.changes_attributes()).cloned().collect());

        let mut plan = Plan::new(self);
        plan.add_matches(selector, None)?;
        if reaches_top {
            let replacing = edit.0.iter().filter(|it| matches!(it, Action::ReplaceInText(_)));
            plan.targets[plan::ROOT].actions.extend(replacing.cloned());
        }
        let first = plan.targets.iter().position(|target| target.is_match || reaches_top);
        let Some(first) = first.or(plan.noscripts.keys().next().copied()) else {
            return Ok((self.clone(), 0, 0));
        };
        let attributes = match &attributes {
            Ok(attributes) => attributes,
            Err(refusal) => return Err(refusal.clone().at(plan.path(first))),
        };
        plan.match_attributes = edit.0.iter().any(Action::changes_attributes).then_some(attributes);
        plan.changed_matches = Some(0);
        let mut matched = 0;
        let html = plan.perform(Some(&mut |_| {
            matched += 1;
            rest.clone()
        }))?;
        let changed = plan.changed_matches.unwrap_or_default();
        let at_top = usize::from(reaches_top && changed == 0 && html != *self);
        Ok((html, matched + at_top, changed + at_top))
    }
}

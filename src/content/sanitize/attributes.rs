//! Deciding which attributes an element keeps, and with what values. The cleaner calls
//! `decide_attributes` for each element that it keeps.

use std::borrow::Cow;

use super::name_table::{ByName, NameTable};
use super::options::{Filter, Policy};
use super::report::Log;
use super::rules::{names, patterns_for};
use super::urls::{UrlCheck, host_of, is_among};
use super::{Forced, Reason, SanitizeOptions, floor};
use crate::syntax::lowercased;
use crate::syntax::url_attributes::{Urls, urls_in};
use crate::tree::{Attribute, AttributeBuf, AttributeRef, Node, StoredAttribute};

/// The attributes that `element` may keep under these allowlists, with names in lower case.
///
/// ```
/// use coppice_html::syntax::{SAFE_ATTRIBUTES, SAFE_URL_SCHEMES};
/// use coppice_html::tree::AttributeBuf;
/// use coppice_html::{Node, sanitize::sanitize_attributes};
///
/// let link = Node::element("a").with_attributes([("href", "javascript:x"), ("title", "Home")]);
/// let kept = sanitize_attributes(&link, SAFE_ATTRIBUTES, SAFE_URL_SCHEMES);
/// assert_eq!(kept, [AttributeBuf::new("title", "Home")]);
/// ```
pub fn sanitize_attributes(
    element: &Node,
    attributes: impl IntoIterator<Item = impl AsRef<str>>,
    schemes: impl IntoIterator<Item = impl AsRef<str>>,
) -> Vec<AttributeBuf> {
    let options = SanitizeOptions::toolkit().attributes(attributes).schemes(schemes);
    let mut decided = Vec::new();
    options.0.decide_attributes(element, &mut decided, &mut Log::default());
    element.with_stored_attributes(decided).attributes().map(AttributeBuf::from).collect()
}

pub(super) fn can_be_forced(name: &str) -> bool {
    floor::allows_attribute(name) && urls_in(name).is_none()
}

pub(super) fn is_prefix_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '-' || c == '_'
}

/// An attribute's value; `None` if it has none.
type Value<'a> = Option<Cow<'a, str>>;

/// What a policy does to the value of an attribute, in order. The rules carry these out, and the
/// [`NameTable`] keeps an attribute unseen only if there are none, so the two cannot disagree.
#[derive(Clone, Copy)]
pub(super) struct ValueSteps<'p> {
    filter: Option<&'p Filter>,
    rule: Option<ValueRule>,
    may_be_forced: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum ValueRule {
    Alignment,
    Classes,
    Prefix,
    Urls(Urls),
}

impl ValueSteps<'_> {
    pub(super) fn is_empty(self) -> bool {
        matches!(self, ValueSteps { filter: None, rule: None, may_be_forced: false })
    }
}

impl Policy {
    /// Appends the attributes that `element` ends up with, and says whether they are not its own.
    #[inline]
    pub(super) fn decide_attributes(
        &self,
        element: &Node,
        decided: &mut Vec<StoredAttribute>,
        log: &mut Log,
    ) -> bool {
        let name_table = self.name_table.get_or_init(|| NameTable::of(self));
        let forced = if self.forced.is_empty() { Vec::new() } else { self.forced_on(element) };
        let mut unchanged = 0;
        let start = decided.len();
        for own in element.distinct_attribute_refs() {
            let is_kept = match name_table.look_up(own.name_bytes()) {
                ByName::Unlisted if log.0.is_none() => false,
                ByName::Kept if own.is_in_source() => true,
                _ => self.decide_attribute(element, own, &forced, decided, log),
            };
            if is_kept {
                unchanged += 1;
                decided.extend([own].map(AttributeRef::to_stored));
            }
        }
        for (at, rule) in forced.iter().enumerate() {
            let name = lowercased(&rule.attribute);
            if !element.has_attribute(&name)
                && !forced[..at].iter().any(|earlier| names(&earlier.attribute, &name))
                && let Ok(value) = self.enforce(&forced, element, &name, None, None)
            {
                decided.push(AttributeBuf::from_parts(&name, value.as_deref(), None).into());
            }
        }
        unchanged != element.attributes().len() || unchanged != decided.len() - start
    }

    /// Whether the attribute `own` is kept as it is. If it is changed, appends what it becomes.
    #[inline(never)]
    fn decide_attribute(
        &self,
        element: &Node,
        own: AttributeRef<'_>,
        forced: &[&Forced],
        decided: &mut Vec<StoredAttribute>,
        log: &mut Log,
    ) -> bool {
        let attribute = own.get();
        let name = lowercased(attribute.name());
        let steps = self.steps_for(&name);
        let mut verdict = self.judge(element, &name, attribute, steps, log);
        if steps.may_be_forced && forced.iter().any(|rule| names(&rule.attribute, &name)) {
            let kept = verdict.ok().flatten();
            verdict = self.enforce(forced, element, &name, kept, attribute.value());
        }
        match verdict {
            Ok(value) if value.as_deref() == attribute.value() && name == attribute.name() => {
                return true;
            }
            Ok(value) => {
                decided.push(AttributeBuf::from_parts(&name, value.as_deref(), None).into())
            }
            Err(reason) => log.note(element, Some(attribute.name()), None, reason),
        }
        false
    }

    /// All that is done to the value of a listed attribute called `name`.
    #[inline]
    pub(super) fn steps_for(&self, name: &str) -> ValueSteps<'_> {
        let rule = match name {
            "align" => Some(ValueRule::Alignment),
            "class" if !self.classes.is_empty() => Some(ValueRule::Classes),
            "id" | "name" => Some(ValueRule::Prefix),
            _ => urls_in(name).map(ValueRule::Urls),
        };
        let may_be_forced = self.forced.iter().any(|rule| names(&rule.attribute, name));
        ValueSteps { filter: self.filter.as_ref(), rule, may_be_forced }
    }

    /// The value that an attribute may keep. The floor has the last word on it.
    #[inline]
    fn judge<'a>(
        &self,
        element: &Node,
        name: &str,
        attribute: Attribute<'a>,
        steps: ValueSteps<'_>,
        log: &mut Log,
    ) -> Result<Value<'a>, Reason> {
        let listed = steps.rule == Some(ValueRule::Classes) || self.lists(element, name);
        if (listed || log.0.is_some())
            && !(floor::allows_attribute(name) && attribute.namespace().is_none())
        {
            return Err(Reason::Unsafe);
        } else if !listed {
            return Err(Reason::Unlisted);
        }

        let mut value = attribute.value().map(Cow::Borrowed);
        if let Some(filter) = steps.filter {
            let filtered = (filter.0)(element, attribute).ok_or(Reason::Filtered)?;
            value = (value.is_some() || !filtered.is_empty()).then_some(filtered.into());
        }
        let text = value.as_deref().unwrap_or_default();
        let mut note =
            |part: &str, reason| log.note(element, Some(attribute.name()), Some(part), reason);
        let judged = match steps.rule {
            None => return Ok(value),
            Some(ValueRule::Alignment) => {
                floor::alignment(element.tag(), text).ok_or(Reason::Unsafe)?.into()
            }
            Some(ValueRule::Classes) => self.judge_classes(element, text, note)?,
            Some(ValueRule::Prefix) => self.prefixed("", text),
            Some(ValueRule::Urls(urls)) => {
                match self.url_check(element, name).value(text, urls, &mut note)? {
                    url if name == "href" && url.starts_with('#') && !self.id_prefix.is_empty() => {
                        self.prefixed("#", &url[1..]).into_owned().into()
                    }
                    url => url,
                }
            }
        };
        Ok(if judged == text { value } else { Some(judged.into_owned().into()) })
    }

    #[inline]
    fn lists(&self, element: &Node, name: &str) -> bool {
        let admits =
            |patterns: &super::rules::Patterns| patterns.admit(name, <[u8]>::eq_ignore_ascii_case);
        admits(&self.attributes)
            || patterns_for(&self.element_attributes, element.name().unwrap_or_default())
                .any(admits)
    }

    fn url_check(&self, element: &Node, name: &str) -> UrlCheck<'_> {
        let element = element.name().unwrap_or_default();
        let rule = self
            .urls
            .iter()
            .rfind(|rule| names(&rule.element, element) && names(&rule.attribute, name));
        UrlCheck {
            schemes: &self.schemes,
            rule,
            encodes_spaces: self.encode_url_spaces,
            decodes: self.decode_urls,
        }
    }

    fn judge_classes<'v>(
        &self,
        element: &Node,
        list: &'v str,
        mut refused: impl FnMut(&str, Reason),
    ) -> Result<Cow<'v, str>, Reason> {
        let element = element.name().unwrap_or_default();
        let (kept, gone): (Vec<&str>, Vec<&str>) =
            list.split_ascii_whitespace().partition(|class| {
                patterns_for(&self.classes, element)
                    .any(|patterns| patterns.admit(class, |a, b| a == b))
            });
        if kept.is_empty() {
            return Err(Reason::Unlisted);
        }
        gone.iter().for_each(|class| refused(class, Reason::Unlisted));
        Ok(if gone.is_empty() { list.into() } else { kept.join(" ").into() })
    }

    /// `lead`, then `id` with the policy's prefix.
    fn prefixed<'v>(&self, lead: &str, id: &'v str) -> Cow<'v, str> {
        let prefix = self.id_prefix.replace(|c| !is_prefix_char(c), "");
        match id.is_empty() || id.starts_with(&prefix) {
            true if lead.is_empty() => id.into(),
            true => [lead, id].concat().into(),
            false => [lead, &prefix, id].concat().into(),
        }
    }

    /// The forcing rules that apply to `element`.
    fn forced_on(&self, element: &Node) -> Vec<&Forced> {
        let host = || {
            let (_, href) = element.find_attribute("href")?;
            let steps = self.steps_for("href");
            host_of(&self.judge(element, "href", href, steps, &mut Log::default()).ok()??)
        };
        let applies = |rule: &&Forced| {
            names(&rule.element, element.name().unwrap_or_default())
                && rule.attribute != "*"
                && can_be_forced(&lowercased(&rule.attribute))
                && rule
                    .external_to
                    .as_deref()
                    .is_none_or(|own| host().is_some_and(|host| !is_among(&host, own)))
        };
        self.forced.iter().filter(applies).collect()
    }

    /// The value of a forced attribute that was `written` and of which the policy `kept` some.
    fn enforce(
        &self,
        forced: &[&Forced],
        element: &Node,
        name: &str,
        kept: Value<'_>,
        written: Option<&str>,
    ) -> Result<Value<'static>, Reason> {
        let rules = || forced.iter().filter(|rule| names(&rule.attribute, name));
        let wanted = || {
            rules().flat_map(|rule| &rule.tokens).flat_map(|token| token.split_ascii_whitespace())
        };
        let set = rules().rev().find_map(|rule| rule.value.as_deref());
        // These are no token lists, so what was there cannot be added to.
        let is_whole = matches!(name, "id" | "name" | "align");
        let kept = set.or(kept.as_deref().filter(|_| !is_whole)).unwrap_or_default();

        let mut value = kept.to_owned();
        if wanted().next().is_some() {
            // Forced tokens that were written keep their order, so that a second run moves nothing.
            let written = written.filter(|_| set.is_none() && !is_whole).unwrap_or_default();
            let stays: ahash::AHashSet<&str> =
                kept.split_ascii_whitespace().chain(wanted()).collect();
            let all = written
                .split_ascii_whitespace()
                .chain(kept.split_ascii_whitespace())
                .chain(wanted());
            let mut seen = ahash::AHashSet::new();
            value = all
                .filter(|token| stays.contains(token) && seen.insert(*token))
                .collect::<Vec<_>>()
                .join(" ");
        }
        if name == "align" {
            value = floor::alignment(element.tag(), &value).ok_or(Reason::Unsafe)?.into();
        }
        Ok(Some(value.into()))
    }
}

//! Reducing a page to its prose by fixed rules.

use std::borrow::Cow;
use std::convert::Infallible;
use std::sync::LazyLock;

use crate::content::sanitize::{Cleaner, clean, resolve_safely, settle};
use crate::render::MarkupRules;
use crate::render::conventions::base::{Base, parse_address};
use crate::render::conventions::style::is_decoration;
use crate::syntax::{
    BOILERPLATE_ELEMENTS, CONTENT_ELEMENTS, NameSet, REGION_ELEMENTS, SAFE_URL_SCHEMES, Tag,
    URL_ATTRIBUTES, collapse_runs, is_safe_url,
};
use crate::tree::{
    AttributeBuf, AttributeRef, Derivations, Draft, Node, Rewriter, StoredAttribute, Visit,
    region_of, run_total,
};
use crate::{Html, SanitizeOptions};

/// What [`Html::distill`] keeps.
#[derive(Clone, Debug, Default)]
pub struct DistillOptions {
    base: Option<String>,
    elements: Option<NameSet>,
    boilerplate: Option<NameSet>,
}

impl DistillOptions {
    /// Resolves the URLs that are kept against `url`, as changed by the page's own `<base>`. If
    /// that is not an absolute URL, they stay as they are.
    #[must_use]
    pub fn base(self, url: impl Into<String>) -> Self {
        DistillOptions { base: Some(url.into()), ..self }
    }

    /// Keeps these elements, in place of [`CONTENT_ELEMENTS`], if the sanitizer does.
    #[must_use]
    pub fn elements(self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        DistillOptions { elements: Some(NameSet::new(names)), ..self }
    }

    /// Removes these elements with their content, in place of [`BOILERPLATE_ELEMENTS`].
    #[must_use]
    pub fn boilerplate(self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        DistillOptions { boilerplate: Some(NameSet::new(names)), ..self }
    }
}

impl Html {
    /// Reduces a page to its prose, by fixed rules and in linear time:
    ///
    /// 1. Boilerplate goes, and so does anything `hidden` or `aria-hidden="true"`.
    /// 2. The rest is sanitized with the default policy.
    /// 3. If there is exactly one `main`, or else exactly one `article`, only its content stays.
    /// 4. Other elements than the content ones are unwrapped, empty and doubled ones go, whitespace
    ///    collapses outside `pre` and `code`, and URLs are resolved against the base.
    ///
    /// Distilling the result changes nothing, unless `elements` keeps `main` or `article`.
    ///
    /// ```
    /// use coppice_html::{DistillOptions, Html};
    ///
    /// let page = Html::parse(r#"<nav>Menu</nav><main><p>Read <a href="/b">on</a>.</p></main>"#);
    /// let prose = page.distill(&DistillOptions::default().base("https://example.org/a"));
    /// assert_eq!(prose.to_html(), r#"<p>Read <a href="https://example.org/b">on</a>.</p>"#);
    /// ```
    #[must_use]
    pub fn distill(&self, options: &DistillOptions) -> Html {
        static BOILERPLATE: LazyLock<NameSet> =
            LazyLock::new(|| NameSet::new(BOILERPLATE_ELEMENTS));
        static CONTENT: LazyLock<NameSet> = LazyLock::new(|| NameSet::new(CONTENT_ELEMENTS));

        let mut derivations = Derivations::default();
        let policy = SanitizeOptions::toolkit();
        let mut stripper = BoilerplateRemover {
            boilerplate: options.boilerplate.as_ref().unwrap_or(&BOILERPLATE),
            cleaner: Cleaner::new(&policy, self.dialect()),
        };
        let safe = clean(self.document(), &mut stripper, &mut derivations);
        let mut root = region_of(&safe, REGION_ELEMENTS, &mut derivations);

        let address = options.base.as_deref().and_then(|address| parse_address(address).ok());
        let base = |address| Base::of(self.document(), Some(&address), self.url_encoding()).ok()?;
        let mut reducer = Reducer {
            elements: options.elements.as_ref().unwrap_or(&CONTENT),
            base: address.and_then(base),
            syntax: MarkupRules::of(self.dialect()),
            open_verbatim: 0,
        };
        // Settling can empty an element or move text out of `code`, and reducing can unsettle.
        loop {
            let reduced = run_total(&root, &mut reducer, &mut derivations);
            root = settle(reduced.clone(), &mut derivations);
            if Node::ptr_eq(&root, &reduced) {
                return self.derive(root, derivations).into_cleaned();
            }
        }
    }
}

/// Removes a page's boilerplate while it is sanitized, since sanitizing removes the evidence.
struct BoilerplateRemover<'o> {
    boilerplate: &'o NameSet,
    cleaner: Cleaner<'o>,
}

impl Rewriter for BoilerplateRemover<'_> {
    type Error = Infallible;

    fn enter(&mut self, node: &Node) -> Visit {
        let is_boilerplate = node.name().is_some_and(|name| {
            self.boilerplate.contains_element(node.tag(), name)
                || node.has_attribute("hidden")
                || is_decoration(node)
        });
        if is_boilerplate { Visit::Drop } else { self.cleaner.enter(node) }
    }

    fn leave(&mut self, draft: &mut Draft<'_, '_>) -> Result<(), Infallible> {
        self.cleaner.leave(draft)
    }
}

/// Reduces a sanitized tree to the content vocabulary.
struct Reducer<'o> {
    elements: &'o NameSet,
    base: Option<Base>,
    syntax: MarkupRules,
    /// How many `pre` and `code` elements that will be kept are open.
    open_verbatim: usize,
}

impl Reducer<'_> {
    fn keeps(&self, node: &Node) -> bool {
        node.name().is_some_and(|name| self.elements.contains_element(node.tag(), name))
    }

    fn is_verbatim(&self, node: &Node) -> bool {
        matches!(node.tag(), Tag::Pre | Tag::Code) && self.keeps(node)
    }

    fn collapsed(&self, node: &Node) -> Option<Node> {
        match collapse_runs(node.as_text().filter(|_| self.open_verbatim == 0)?) {
            Cow::Owned(text) => Some(Node::text(text)),
            Cow::Borrowed(_) => None,
        }
    }

    /// The element's attributes with their URLs resolved, if that changes any.
    fn resolved(&self, element: &Node) -> Option<Vec<StoredAttribute>> {
        let base = self.base.as_ref()?;
        let mut changed = false;
        let resolve = |own: AttributeRef<'_>| {
            let attribute = own.get();
            let Some(url) =
                attribute.value().filter(|_| URL_ATTRIBUTES.contains(&attribute.name()))
            else {
                return Some(own.to_stored());
            };
            let joined = base.join(url).map(String::from);
            let resolved = resolve_safely(joined.as_deref().unwrap_or(url), &base.url)
                .filter(|url| is_safe_url(url, SAFE_URL_SCHEMES));
            changed |= resolved.as_deref() != Some(url);
            Some(AttributeBuf::new(attribute.name(), resolved?).into())
        };
        let attributes = element.distinct_attribute_refs().filter_map(resolve).collect();
        changed.then_some(attributes)
    }
}

impl Rewriter for Reducer<'_> {
    type Error = Infallible;

    fn enter(&mut self, node: &Node) -> Visit {
        self.open_verbatim += usize::from(self.is_verbatim(node));
        if node.is_element() || node.is_text() { Visit::Descend } else { Visit::Drop }
    }

    fn leave(&mut self, draft: &mut Draft<'_, '_>) -> Result<(), Infallible> {
        let source = draft.source();
        if source.is_text() {
            match self.collapsed(source) {
                Some(text) => draft.replace(text),
                None => draft.keep(),
            }
            return Ok(());
        } else if !draft.is_root() && !self.keeps(source) {
            return Ok(());
        }

        if draft.join_text() {
            draft.rewrite_new_children(|child| self.collapsed(child));
        }
        self.open_verbatim -= usize::from(self.is_verbatim(source));

        let resolved = self.resolved(source);
        let is_bare = resolved.as_ref().map_or(source.attributes().len(), Vec::len) == 0;
        let is_doubled = is_bare && draft.only().is_some_and(|child| child.same_name(source));
        let is_empty = draft.part_count() == 0 && !self.syntax.is_void(source);
        match resolved {
            _ if source.is_element() && (is_doubled || is_empty) => {}
            Some(attributes) => draft.keep_with(attributes),
            None => draft.keep(),
        }
        Ok(())
    }
}

//! What an element's markup says it is for: its name, role, visibility, classes and id.
//!
//! The words are those that authors everywhere use for the parts of a page.

use ahash::AHashMap;

use super::flat_page::{FlatPage, HEADINGS};
use super::{topics, twins};
use crate::render::conventions::{raw_text, style};
use crate::syntax::{Tag, lowercased};
use crate::tree::Node;

/// A set of things that an element may be.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Hints(u16);

impl Hints {
    pub(super) const NONE: Hints = Hints(0);
    /// Not shown, or shown only on demand.
    pub(super) const HIDDEN: Hints = Hints(1);
    /// Readers' comments, which are the boilerplate most like an article.
    pub(super) const COMMENTS: Hints = Hints(1 << 1);
    /// Navigation, advertising, sharing, other stories and the like.
    pub(super) const BOILERPLATE: Hints = Hints(1 << 2);
    /// Often boilerplate, but also a word for parts of a layout.
    pub(super) const DOUBTFUL: Hints = Hints(1 << 3);
    /// Who wrote the article.
    pub(super) const BYLINE: Hints = Hints(1 << 4);
    /// Text about a picture.
    pub(super) const CAPTION: Hints = Hints(1 << 5);
    /// Pictures with controls or credits, whose text is not wanted.
    pub(super) const GALLERY: Hints = Hints(1 << 6);
    /// The paragraph that opens an article.
    pub(super) const LEAD: Hints = Hints(1 << 7);
    /// Named like an article or its text.
    pub(super) const CONTENT: Hints = Hints(1 << 8);
    /// Declared to be the text of the article.
    pub(super) const BODY: Hints = Hints(1 << 9);
    /// Set beside the text by its tag or role, which is boilerplate unless it is a remark on the text.
    pub(super) const ASIDE: Hints = Hints(1 << 10);
    /// Named like a note or a warning.
    pub(super) const REMARK: Hints = Hints(1 << 11);
    /// A button, which is boilerplate unless it is a heading.
    pub(super) const BUTTON: Hints = Hints(1 << 12);
    /// The name of whoever wrote a post.
    pub(super) const USER: Hints = Hints(1 << 13);

    pub(super) const fn or(self, other: Hints) -> Hints {
        Hints(self.0 | other.0)
    }

    /// Whether this has any of `other`.
    pub(super) fn has(self, other: Hints) -> bool {
        self.0 & other.0 != 0
    }

    pub(super) fn without(self, other: Hints) -> Hints {
        Hints(self.0 & !other.0)
    }
}

/// All that is read from an element's tag and attributes.
#[derive(Clone, Copy, Default)]
pub(super) struct Markup {
    pub(super) hints: Hints,
    /// A hash of the letters of its first class.
    pub(super) class: u32,
    /// One bit for each of the [`topics::MARKUP_TOPICS`].
    pub(super) topics: u64,
}

/// Reads markup, and remembers that of each `class`, since a page repeats a few of them many times.
#[derive(Default)]
pub(super) struct HintReader<'a> {
    classes: AHashMap<&'a str, Markup>,
}

impl<'a> HintReader<'a> {
    pub(super) fn read(&mut self, flat: &FlatPage<'a>, index: usize) -> Markup {
        let element = flat.entries[index].node;
        let tag = element.tag();
        let mut hints = match tag {
            // Their classes describe the whole page.
            Tag::Html | Tag::Body => return Markup::default(),
            Tag::Footer | Tag::Menu | Tag::Nav | Tag::Search => Hints::BOILERPLATE,
            Tag::Aside => Hints::ASIDE,
            Tag::Address | Tag::Form | Tag::Header => Hints::DOUBTFUL,
            Tag::Figcaption => Hints::CAPTION,
            Tag::Article | Tag::Main => Hints::CONTENT,
            _ => Hints::NONE,
        };
        let is_author = |relation: &str| relation.eq_ignore_ascii_case("author");
        let (mut class, mut topics) = (0, topics::of_tag(tag));
        for attribute in element.attributes() {
            let value = attribute.value().unwrap_or_default();
            hints = hints.or(match attribute.name() {
                "class" => {
                    let known = *self.classes.entry(value).or_insert_with(|| of_classes(value));
                    (class, topics) = (known.class, topics | known.topics);
                    known.hints
                }
                "id" if !is_title(value, tag) => match of_name(value) {
                    (hints, _) if hints != Hints::NONE && is_slug(value, element) => Hints::NONE,
                    (hints, own) => {
                        topics |= own;
                        hints
                    }
                },
                "role" => {
                    topics |= of_name(value).1;
                    of_role(&lowercased(value.trim_ascii()))
                }
                "itemprop" => {
                    topics |= of_name(value).1;
                    of_property(value)
                }
                "rel" if value.split_ascii_whitespace().any(is_author) => Hints::BYLINE,
                "aria-hidden" if tag != Tag::Img && style::is_decoration(element) => {
                    if twins::is_for_the_eye(flat, index) {
                        Hints::NONE
                    } else {
                        Hints::HIDDEN
                    }
                }
                name if style::attribute_hides(name, value) => Hints::HIDDEN,
                _ => Hints::NONE,
            });
        }
        let is_code_tab = || tag == Tag::Pre && twins::is_code_tab(flat, index);
        if hints.has(Hints::HIDDEN) && (is_closed_panel(element, topics) || is_code_tab()) {
            hints = hints.without(Hints::HIDDEN);
        }
        Markup { hints, class, topics }
    }
}

/// Whether a hidden `element` is a tab or an answer that the reader opens, and so is content.
fn is_closed_panel(element: &Node, topics: u64) -> bool {
    let role = element.attribute("role").unwrap_or_default();
    let is_answer = role == "region" || topics & topics::of_markup_word(b"accordion") != 0;
    role == "tabpanel"
        || (element.tag() != Tag::Pre && element.may_contain(Tag::Pre))
        || (is_answer
            && !element.may_contain(Tag::Input)
            && topics & topics::of_markup_word(b"nav") == 0)
}

/// Whether `id` only repeats the heading that `section` starts with, as site generators make it.
/// Readers' comments are headed so too, but come with dates, a form or articles of their own.
fn is_slug(id: &str, section: &Node) -> bool {
    if [Tag::Form, Tag::Time, Tag::Article].iter().any(|&tag| section.may_contain(tag)) {
        return false;
    }
    let letters = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphabetic(), "");
    let mut start = section.children().iter().filter(|child| child.is_element()).take(2);
    start.any(|child| {
        HEADINGS.contains(child.tag())
            && child.expanded_nodes() < 16
            && letters(&raw_text(child)) == letters(id)
    })
}

/// Digits are left out, so that `part-1` and `part-2` are alike.
fn hash_of_first(classes: &str) -> u32 {
    let first = classes.split_ascii_whitespace().next().unwrap_or_default();
    let letters = first.bytes().filter(u8::is_ascii_alphabetic);
    letters.fold(0, |hash, letter| hash.wrapping_mul(31).wrapping_add(letter.into()))
}

fn of_role(role: &str) -> Hints {
    match role {
        "alert" => Hints::ASIDE,
        "button" => Hints::BUTTON,
        "note" | "doc-endnotes" | "doc-footnote" | "doc-notice" | "doc-tip" => Hints::REMARK,
        "alertdialog" | "banner" | "complementary" | "contentinfo" | "dialog" | "menu"
        | "menubar" | "navigation" | "search" | "toolbar" => Hints::BOILERPLATE,
        "tooltip" => Hints::HIDDEN,
        "article" | "main" => Hints::CONTENT,
        _ => Hints::NONE,
    }
}

fn of_property(properties: &str) -> Hints {
    properties.split_ascii_whitespace().fold(Hints::NONE, |hints, property| {
        hints.or(match property {
            "articleBody" | "reviewBody" => Hints::BODY,
            "author" | "creator" => Hints::BYLINE,
            "comment" => Hints::COMMENTS,
            "caption" => Hints::CAPTION,
            "dateModified" | "datePublished" | "keywords" | "publisher" => Hints::BOILERPLATE,
            _ => Hints::NONE,
        })
    })
}

/// Whether `id` may be made from the words of a title, which say nothing of the element's purpose.
fn is_title(id: &str, tag: Tag) -> bool {
    let most_words = if matches!(tag, Tag::Section | Tag::Span) { 2 } else { 3 };
    HEADINGS.contains(tag) || words(id).nth(most_words).is_some()
}

fn of_classes(classes: &str) -> Markup {
    let each = classes.split_ascii_whitespace().map(of_name);
    let (hints, topics) = each.fold((Hints::NONE, 0), |all, own| (all.0.or(own.0), all.1 | own.1));
    // With a class like `md:block`, `hidden` is for small screens only.
    let hints = if classes.contains(':') { hints.without(Hints::HIDDEN) } else { hints };
    Markup { hints, class: hash_of_first(classes), topics }
}

/// Whether `class` shows its element to screen readers only.
pub(super) fn is_for_screen_readers(class: &str) -> bool {
    matches!(class, "sr-only" | "visually-hidden") || class.starts_with("screen-reader")
}

/// Whether `element` is left out for being shown to screen readers only.
pub(super) fn is_only_spoken(element: &Node) -> bool {
    let classes = element.attribute("class").unwrap_or_default();
    let is_spoken = |class| is_for_screen_readers(class) || class.ends_with("visuallyhidden");
    classes.split_ascii_whitespace().any(is_spoken) && of_classes(classes).hints.has(Hints::HIDDEN)
}

/// The hints and the topics of one class or id.
fn of_name(name: &str) -> (Hints, u64) {
    if matches!(name, "hidden" | "hide" | "invisible") || is_for_screen_readers(name) {
        return (Hints::HIDDEN, 0);
    }
    let (mut hints, mut topics) = (Hints::NONE, 0);
    let mut lowered = [0; 16];
    for (at, word) in words(name).enumerate() {
        let lowered = &mut lowered[..word.len().min(16)];
        lowered.iter_mut().zip(word).for_each(|(to, from)| *to = from.to_ascii_lowercase());
        topics |= topics::of_markup_word(lowered);
        match &*lowered {
            // What follows is a subject, or something that the element has or lacks.
            b"category" | b"tag" | b"topic" if at == 0 => break,
            b"has" | b"no" | b"non" | b"not" | b"with" | b"without" => break,
            word => hints = hints.or(of_word(word)),
        }
    }
    // In `article-share`, the article is only where the thing is.
    let is_content = hints.without(Hints::REMARK.or(Hints::USER)) == Hints::CONTENT;
    (if is_content { hints } else { hints.without(Hints::CONTENT) }, topics)
}

/// The runs of letters in `name`, split where a capital follows a small letter.
fn words(name: &str) -> impl Iterator<Item = &[u8]> {
    let continues = |a: &u8, b: &u8| {
        (a.is_ascii_alphabetic() && b.is_ascii_lowercase())
            || (a.is_ascii_uppercase() && b.is_ascii_uppercase())
            // A generated name like `x3ad9` has no words.
            || (a.is_ascii_digit() && b.is_ascii_alphanumeric())
    };
    name.as_bytes().chunk_by(continues).filter(|word| word[0].is_ascii_alphabetic())
}

#[rustfmt::skip]
fn of_word(word: &[u8]) -> Hints {
    macro_rules! starting {
        ($($stem:literal)|*) => { $(word.starts_with($stem))||* };
    }
    match word {
        b"article" | b"articlebody" | b"body" | b"content" | b"entry" | b"hentry" | b"main"
        | b"post" | b"prose" | b"story" | b"text" => Hints::CONTENT,

        b"abstract" | b"chapo" | b"intro" | b"lead" | b"lede" | b"perex" | b"standfirst" => Hints::LEAD,

        b"author" | b"authors" | b"byline" | b"bylines" => Hints::BYLINE,

        b"username" | b"poster" => Hints::USER,

        b"btn" | b"button" => Hints::BUTTON,

        b"admonition" | b"callout" | b"caution" | b"danger" | b"footnote" | b"footnotes"
        | b"important" | b"note" | b"sidenote" | b"tip" | b"warning" => Hints::REMARK,

        b"caption" | b"captions" | b"cutline" => Hints::CAPTION,

        b"carousel" | b"credit" | b"credits" | b"gallery" | b"lightbox" | b"slider"
        | b"slideshow" => Hints::GALLERY,

        b"dropdown" | b"editsection" | b"popover" | b"visuallyhidden" => Hints::HIDDEN,

        b"commentary" | b"commented" | b"shared" | b"subscriber" | b"subscribers" => Hints::NONE,
        b"discussion" | b"replies" | b"reply" | b"respond" | b"responses" => Hints::COMMENTS,
        _ if starting!(b"comment" | b"disqus") => Hints::COMMENTS,

        b"ad" | b"ads" | b"avatar" | b"banner" | b"bio" | b"buttons" | b"categories"
        | b"consent" | b"cookie" | b"cookies" | b"copyright" | b"cta" | b"disclaimer" | b"donate"
        | b"gdpr" | b"login" | b"masthead" | b"menu" | b"modal" | b"nav" | b"navbar" | b"navbox"
        | b"navigation" | b"nocontent" | b"noprint" | b"outbrain" | b"pager" | b"pagination"
        | b"popular" | b"popup" | b"promo" | b"promos" | b"recirc" | b"signup" | b"skip"
        | b"taboola" | b"tags" | b"timestamp" | b"toc" | b"toolbar" | b"trending" => Hints::BOILERPLATE,
        _ if starting!(
            b"advert" | b"adsense" | b"breadcrumb" | b"footer" | b"newsletter" | b"recommend"
            | b"related" | b"share" | b"sharing" | b"sidebar" | b"sponsor" | b"subscri"
        ) => Hints::BOILERPLATE,

        b"actions" | b"aside" | b"date" | b"follow" | b"header" | b"latest" | b"meta" | b"metadata"
        | b"more" | b"next" | b"overlay" | b"player" | b"prev" | b"previous" | b"print" | b"rail"
        | b"rating" | b"search" | b"teaser" | b"tools" | b"video" | b"widget" => Hints::DOUBTFUL,
        _ if starting!(b"social") => Hints::DOUBTFUL,

        _ => Hints::NONE,
    }
}

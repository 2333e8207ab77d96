//! What an element's markup says it is for: its name, role, visibility, classes and id.
//!
//! The words are those that authors everywhere use for the parts of a page.

use ahash::AHashMap;

use super::survey::HEADINGS;
use crate::syntax::{Tag, lowercased};
use crate::tree::Node;

/// A set of things that an element may be.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Hints(u16);

impl Hints {
    pub(super) const NONE: Hints = Hints(0);
    /// Not shown, or shown only on demand.
    pub(super) const HIDDEN: Hints = Hints(1);
    /// Readers' comments, which are the furniture most like an article.
    pub(super) const COMMENTS: Hints = Hints(1 << 1);
    /// Navigation, advertising, sharing, other stories and the like.
    pub(super) const FURNITURE: Hints = Hints(1 << 2);
    /// Often furniture, but also a word for parts of a layout.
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

/// Reads hints, and remembers those of each `class`, since a page repeats a few of them many times.
#[derive(Default)]
pub(super) struct HintReader<'a> {
    classes: AHashMap<&'a str, (Hints, u32)>,
}

impl<'a> HintReader<'a> {
    /// The hints of `element`, and a hash of the letters of its first class.
    pub(super) fn read(&mut self, element: &'a Node) -> (Hints, u32) {
        let tag = element.tag();
        let mut hints = match tag {
            // Their classes describe the whole page.
            Tag::Html | Tag::Body => return (Hints::NONE, 0),
            Tag::Aside | Tag::Footer | Tag::Menu | Tag::Nav | Tag::Search => Hints::FURNITURE,
            Tag::Address | Tag::Form | Tag::Header => Hints::DOUBTFUL,
            Tag::Figcaption => Hints::CAPTION,
            Tag::Article | Tag::Main => Hints::CONTENT,
            _ => Hints::NONE,
        };
        let is_author = |relation: &str| relation.eq_ignore_ascii_case("author");
        let mut first_class = 0;
        for attribute in element.attributes() {
            let value = attribute.value().unwrap_or_default();
            hints = hints.or(match attribute.name() {
                "class" => {
                    let read = || (of_classes(value), hash_of_first(value));
                    let known = *self.classes.entry(value).or_insert_with(read);
                    first_class = known.1;
                    known.0
                }
                "id" if !is_title(value, tag) => of_name(value),
                "role" => of_role(&lowercased(value.trim_ascii())),
                "itemprop" => of_property(value),
                "rel" if value.split_ascii_whitespace().any(is_author) => Hints::BYLINE,
                "hidden" if !value.eq_ignore_ascii_case("until-found") => Hints::HIDDEN,
                "aria-hidden" if value.eq_ignore_ascii_case("true") && tag != Tag::Img => {
                    Hints::HIDDEN
                }
                "style" if hides(value) => Hints::HIDDEN,
                _ => Hints::NONE,
            });
        }
        (hints, first_class)
    }
}

/// Digits are left out, so that `part-1` and `part-2` are alike.
fn hash_of_first(classes: &str) -> u32 {
    let first = classes.split_ascii_whitespace().next().unwrap_or_default();
    let letters = first.bytes().filter(u8::is_ascii_alphabetic);
    letters.fold(0, |hash, letter| hash.wrapping_mul(31).wrapping_add(letter.into()))
}

fn of_role(role: &str) -> Hints {
    match role {
        "alert" | "alertdialog" | "banner" | "button" | "complementary" | "contentinfo"
        | "dialog" | "menu" | "menubar" | "navigation" | "search" | "toolbar" => Hints::FURNITURE,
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
            "dateModified" | "datePublished" | "keywords" | "publisher" => Hints::FURNITURE,
            _ => Hints::NONE,
        })
    })
}

fn hides(style: &str) -> bool {
    style.split(';').filter_map(|declaration| declaration.split_once(':')).any(|(name, value)| {
        let value = value.split('!').next().unwrap_or_default().trim_ascii();
        let is = |property: &str, hidden: &str| {
            name.trim_ascii().eq_ignore_ascii_case(property) && value.eq_ignore_ascii_case(hidden)
        };
        is("display", "none") || is("visibility", "hidden")
    })
}

/// Whether `id` may be made from the words of a title, which say nothing of the element's purpose.
fn is_title(id: &str, tag: Tag) -> bool {
    let most_words = if matches!(tag, Tag::Section | Tag::Span) { 2 } else { 3 };
    HEADINGS.contains(tag) || words(id).nth(most_words).is_some()
}

fn of_classes(classes: &str) -> Hints {
    let hints = classes.split_ascii_whitespace().map(of_name).fold(Hints::NONE, Hints::or);
    // With a class like `md:block`, `hidden` is for small screens only.
    if classes.contains(':') { hints.without(Hints::HIDDEN) } else { hints }
}

/// The hints of one class or id.
fn of_name(name: &str) -> Hints {
    if matches!(name, "hidden" | "hide" | "invisible" | "sr-only" | "visually-hidden")
        || name.starts_with("screen-reader")
    {
        return Hints::HIDDEN;
    }
    let mut hints = Hints::NONE;
    let mut lowered = [0; 16];
    for (at, word) in words(name).enumerate() {
        let lowered = &mut lowered[..word.len().min(16)];
        lowered.iter_mut().zip(word).for_each(|(to, from)| *to = from.to_ascii_lowercase());
        match &*lowered {
            // What follows is a topic, or something that the element has or lacks.
            b"category" | b"tag" | b"topic" if at == 0 => break,
            b"has" | b"no" | b"non" | b"not" | b"with" | b"without" => break,
            word => hints = hints.or(of_word(word)),
        }
    }
    // In `article-share`, the article is only where the thing is.
    if hints == Hints::CONTENT { hints } else { hints.without(Hints::CONTENT) }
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

        b"caption" | b"captions" | b"cutline" => Hints::CAPTION,

        b"carousel" | b"credit" | b"credits" | b"gallery" | b"lightbox" | b"slider"
        | b"slideshow" => Hints::GALLERY,

        b"dropdown" | b"editsection" | b"popover" | b"visuallyhidden" => Hints::HIDDEN,

        b"commentary" | b"commented" | b"shared" | b"subscriber" | b"subscribers" => Hints::NONE,
        b"discussion" | b"replies" | b"reply" | b"respond" | b"responses" => Hints::COMMENTS,
        _ if starting!(b"comment" | b"disqus") => Hints::COMMENTS,

        b"ad" | b"ads" | b"avatar" | b"banner" | b"bio" | b"btn" | b"button" | b"buttons" | b"categories"
        | b"consent" | b"cookie" | b"cookies" | b"copyright" | b"cta" | b"disclaimer" | b"donate"
        | b"gdpr" | b"login" | b"masthead" | b"menu" | b"modal" | b"nav" | b"navbar" | b"navbox"
        | b"navigation" | b"nocontent" | b"noprint" | b"outbrain" | b"pager" | b"pagination"
        | b"popular" | b"popup" | b"promo" | b"promos" | b"recirc" | b"signup" | b"skip"
        | b"taboola" | b"tags" | b"timestamp" | b"toc" | b"toolbar" | b"trending" => Hints::FURNITURE,
        _ if starting!(
            b"advert" | b"adsense" | b"breadcrumb" | b"footer" | b"newsletter" | b"recommend"
            | b"related" | b"share" | b"sharing" | b"sidebar" | b"sponsor" | b"subscri"
        ) => Hints::FURNITURE,

        b"actions" | b"aside" | b"date" | b"follow" | b"header" | b"latest" | b"meta" | b"metadata"
        | b"more" | b"next" | b"overlay" | b"player" | b"prev" | b"previous" | b"print" | b"rail"
        | b"rating" | b"search" | b"teaser" | b"tools" | b"video" | b"widget" => Hints::DOUBTFUL,
        _ if starting!(b"social") => Hints::DOUBTFUL,

        _ => Hints::NONE,
    }
}

//! Finding the real source of each image, behind the placeholders of lazy loading.

use super::flat_page::{FlatPage, Kind};
use super::hints::{HintReader, Hints};
use super::links::Links;
use super::noscript;
use crate::render::conventions::embed::Embed;
use crate::syntax::Tag;
use crate::syntax::url_attributes::candidates;
use crate::tree::{Node, walk_nodes};

/// Where scripts look for the source of an image, best first.
#[rustfmt::skip]
const LAZY_SOURCES: &[&str] = &[
    "data-src", "data-lazy-src", "data-original", "data-lazy", "data-srcset", "data-lazy-srcset",
];

/// How many entries apart an image and its `noscript` twin may be.
const TWIN_DISTANCE: usize = 6;

/// Whether `noscript` may hold an image. Its content is markup or text, as the parser had it.
pub(super) fn may_stand_in(noscript: &Node) -> bool {
    let text = noscript.children().first().and_then(Node::as_text);
    let has_tag =
        |text: &str| text.as_bytes().windows(4).any(|start| start.eq_ignore_ascii_case(b"<img"));
    noscript.may_contain(Tag::Img) || text.is_some_and(has_tag)
}

/// The images among `entries` that show something, each as an `img` with its real source, and the
/// embeds, each as a link.
pub(super) fn real_images(
    flat: &FlatPage<'_>,
    entries: impl Iterator<Item = usize>,
    links: &Links,
) -> Vec<(usize, Node)> {
    let mut images: Vec<(usize, Node)> = Vec::new();
    let mut pictures = ahash::AHashSet::new();
    let mut may_have_twin = false;
    for at in entries {
        let entry = &flat.entries[at];
        if entry.kind != Kind::Image {
            may_have_twin &= entry.kind != Kind::Text;
            continue;
        }
        // A `picture` has one image, so its sources are read once.
        let parent = flat.entries[entry.parent].node;
        let picture =
            (parent.tag() == Tag::Picture && pictures.insert(entry.parent)).then_some(parent);
        let image = match entry.tag {
            Tag::Img => with_real_source(entry.node, picture, links),
            Tag::Noscript => stand_in(entry.node, links),
            _ => {
                images.extend(link_to_embed(entry.node, links).map(|link| (at, link)));
                may_have_twin = false;
                continue;
            }
        };
        let Some(image) = image else { continue };
        let twin = images.last().filter(|(last, _)| {
            may_have_twin && at - last <= TWIN_DISTANCE && flat.entries[*last].tag != entry.tag
        });
        may_have_twin = twin.is_none();
        // Of the two, the one for readers without scripts is no placeholder.
        match (twin, entry.tag) {
            (Some(_), Tag::Img) => continue,
            (Some(_), _) => drop(images.pop()),
            (None, _) => {}
        }
        images.push((at, image));
    }
    images
}

/// A link to what a frame or a player shows. A frame from the page's own site, or one that is named
/// as such, holds an advertisement or a widget.
fn link_to_embed(element: &Node, links: &Links) -> Option<Node> {
    let Embed { url, title } = Embed::of(element)?;
    let is_boilerplate =
        || HintReader::default().read(element).hints.has(Hints::BOILERPLATE.or(Hints::HIDDEN));
    if (element.tag() == Tag::Iframe && links.is_on_site(url)) || is_boilerplate() {
        return None;
    }
    let text = title.unwrap_or("▶");
    Some(Node::element("a").with_attribute("href", links.resolve(url)?).with_child(text))
}

fn stand_in(noscript: &Node, links: &Links) -> Option<Node> {
    let content = noscript::content_of(noscript);
    let image = walk_nodes(&content).find(|node| node.tag() == Tag::Img)?;
    // A copy, which can stand for the `noscript` without taking anything's place.
    with_real_source(&Node::element("img").with_attributes(image.attributes()), None, links)
}

fn with_real_source(image: &Node, picture: Option<&Node>, links: &Links) -> Option<Node> {
    let lazy =
        LAZY_SOURCES.iter().find_map(|name| source_in(image, name).filter(|url| is_like_url(url)));
    let is_tiny = |name| image.attribute(name).is_some_and(|size| matches!(size, "0" | "1"));
    if lazy.is_none() && (is_tiny("width") || is_tiny("height")) {
        return None;
    }
    let in_picture = || {
        let mut sources = picture?.children().iter().filter(|c| c.tag() == Tag::Source);
        sources.find_map(|source| source_in(source, "srcset").or(source_in(source, "data-srcset")))
    };
    let in_any_data = || {
        let data = image.attributes().filter(|attribute| attribute.name().starts_with("data-"));
        data.filter_map(|attribute| attribute.value()).find(|value| names_an_image(value))
    };
    let source = lazy
        .or_else(|| source_in(image, "src").filter(|url| !is_placeholder(url)))
        .or_else(|| source_in(image, "srcset"))
        .or_else(in_picture)
        .or_else(in_any_data)
        .or_else(|| source_in(image, "src"))?;
    let image = image.with_attribute("src", links.resolve(source)?);
    Some(if is_tiny("width") {
        image.without_attribute("width").without_attribute("height")
    } else {
        image
    })
}

/// The URL in the attribute called `name`, or the largest if it is a set of them.
fn source_in<'a>(element: &'a Node, name: &str) -> Option<&'a str> {
    let mut url = element.attribute(name)?.trim_ascii();
    if name.ends_with("srcset") {
        let size = |size: &str| size.trim_end_matches(['w', 'x']).parse().unwrap_or(1.0f32);
        (url, _) = candidates(url).into_iter().max_by(|a, b| size(a.1).total_cmp(&size(b.1)))?;
    }
    (!url.is_empty() && !url.starts_with("data:") && !url.starts_with("about:")).then_some(url)
}

/// Scripts also keep flags and templates in these attributes, as in `data-lazy="true"`.
fn is_like_url(value: &str) -> bool {
    let has_extension =
        value.as_bytes().windows(2).any(|pair| pair[0] == b'.' && pair[1].is_ascii_alphabetic());
    (has_extension || value.contains('/')) && !value.contains('{')
}

fn is_placeholder(url: &str) -> bool {
    let file = url.rsplit('/').next().unwrap_or(url);
    let words =
        ["1x1", "blank", "lazy", "loading", "pixel", "placeholder", "spacer", "transparent"];
    words.iter().any(|word| file.contains(word))
}

fn names_an_image(value: &str) -> bool {
    let path = value.split('?').next().unwrap_or(value);
    let extension = path.rsplit_once('.').map_or("", |(_, extension)| extension);
    let known = ["avif", "gif", "jpeg", "jpg", "png", "webp"];
    !value.contains(' ') && known.iter().any(|known| extension.eq_ignore_ascii_case(known))
}

//! The images and embeds of an article, without placeholders, twins and tracking pixels.

use super::flat_page::{FlatPage, Kind};
use super::hints::{HintReader, Hints};
use super::links::Links;
use super::noscript;
use crate::render::conventions::embed::Embed;
use crate::render::conventions::image::{lazy_source, real_source};
use crate::syntax::Tag;
use crate::tree::{Node, walk_nodes};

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
    let mut may_have_twin = false;
    for at in entries {
        let entry = &flat.entries[at];
        if entry.kind != Kind::Image {
            may_have_twin &= entry.kind != Kind::Text;
            continue;
        }
        let image = match entry.tag {
            Tag::Img => with_real_source(entry.node, Some(flat.entries[entry.parent].node), links),
            Tag::Noscript => stand_in(entry.node, links),
            _ => {
                images.extend(link_to_embed(flat, at, links).map(|link| (at, link)));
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
fn link_to_embed(flat: &FlatPage<'_>, index: usize, links: &Links) -> Option<Node> {
    let element = flat.entries[index].node;
    let Embed { url, title } = Embed::of(element)?;
    let is_boilerplate =
        || HintReader::default().read(flat, index).hints.has(Hints::BOILERPLATE.or(Hints::HIDDEN));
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

fn with_real_source(image: &Node, parent: Option<&Node>, links: &Links) -> Option<Node> {
    let is_tiny = |name| image.attribute(name).is_some_and(|size| matches!(size, "0" | "1"));
    if (is_tiny("width") || is_tiny("height")) && lazy_source(image).is_none() {
        return None;
    }
    let source = real_source(image, parent)?;
    let image = image.with_attribute("src", links.resolve(source)?);
    Some(if is_tiny("width") {
        image.without_attribute("width").without_attribute("height")
    } else {
        image
    })
}

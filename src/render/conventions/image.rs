//! Finding the real source of an image, behind the placeholders of lazy loading.

use crate::syntax::Tag;
use crate::syntax::url_attributes::candidates;
use crate::tree::Node;

/// Where scripts look for the source of an image, best first.
#[rustfmt::skip]
const LAZY_SOURCES: &[&str] = &[
    "data-src", "data-lazy-src", "data-original", "data-lazy", "data-srcset", "data-lazy-srcset",
];

/// How many children of a `picture` are read, which keeps one with many images linear.
const MAX_PICTURE_CHILDREN: usize = 64;

/// The URL of what `image` shows once the page's scripts have run, as it is written. `parent` is
/// the element around it, which counts if it is a `picture`.
pub(crate) fn real_source<'a>(image: &'a Node, parent: Option<&'a Node>) -> Option<&'a str> {
    let in_picture = || {
        let picture = parent.filter(|parent| parent.tag() == Tag::Picture)?;
        let children = || picture.children().iter().take(MAX_PICTURE_CHILDREN);
        // A `picture` has one image.
        children().find(|child| child.tag() == Tag::Img).filter(|it| Node::ptr_eq(it, image))?;
        let mut sources = children().filter(|child| child.tag() == Tag::Source);
        sources.find_map(|source| source_in(source, "srcset").or_else(|| lazy_source(source)))
    };
    let in_any_data = || {
        let data = image.attributes().filter(|attribute| attribute.name().starts_with("data-"));
        data.filter_map(|attribute| attribute.value()).find(|value| names_an_image(value))
    };
    lazy_source(image)
        .or_else(|| source_in(image, "src").filter(|url| !is_placeholder(url)))
        .or_else(|| source_in(image, "srcset"))
        .or_else(in_picture)
        .or_else(in_any_data)
        .or_else(|| source_in(image, "src"))
}

/// The URL that a script is to load into `image`.
pub(crate) fn lazy_source(image: &Node) -> Option<&str> {
    LAZY_SOURCES.iter().find_map(|name| source_in(image, name).filter(|url| is_like_url(url)))
}

/// The URL in the attribute called `name`, or the largest if it is a set of them.
fn source_in<'a>(element: &'a Node, name: &str) -> Option<&'a str> {
    let mut url = element.attribute(name)?.trim_ascii();
    if name.ends_with("srcset") {
        let size = |size: &str| size.trim_end_matches(['w', 'x']).parse().unwrap_or(1.0f32);
        // A browser passes over a candidate whose size it cannot read.
        let usable = candidates(url).into_iter().filter(|(_, size)| !size.contains('('));
        (url, _) = usable.max_by(|a, b| size(a.1).total_cmp(&size(b.1)))?;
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

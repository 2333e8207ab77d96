//! The namespaces of elements and attributes.

/// The namespace of an element or an attribute.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Namespace<'a> {
    /// Every element of a lenient tree, and most of a standard one.
    Html,
    /// Elements inside `svg`.
    Svg,
    /// Elements inside `math`.
    MathMl,
    /// The `xlink:` attributes of foreign elements.
    XLink,
    /// The `xml:` attributes of foreign elements.
    Xml,
    /// The `xmlns` attributes of foreign elements.
    Xmlns,
    /// Any other URI, which only a tree built by hand can hold. Make it with
    /// [`Namespace::from_uri`], so that a known URI gets its own variant.
    #[non_exhaustive]
    Other(&'a str),
}

impl<'a> Namespace<'a> {
    /// The namespace that `uri` names.
    pub fn from_uri(uri: &'a str) -> Self {
        [Self::Html, Self::Svg, Self::MathMl, Self::XLink, Self::Xml, Self::Xmlns]
            .into_iter()
            .find(|known| known.uri() == uri)
            .unwrap_or(Self::Other(uri))
    }

    /// The URI that names this namespace.
    pub const fn uri(self) -> &'a str {
        match self {
            Self::Html => "http://www.w3.org/1999/xhtml",
            Self::Svg => "http://www.w3.org/2000/svg",
            Self::MathMl => "http://www.w3.org/1998/Math/MathML",
            Self::XLink => "http://www.w3.org/1999/xlink",
            Self::Xml => "http://www.w3.org/XML/1998/namespace",
            Self::Xmlns => "http://www.w3.org/2000/xmlns/",
            Self::Other(uri) => uri,
        }
    }
}

//! What a `Content-Type` says of a body, read as a browser reads it:
//! <https://fetch.spec.whatwg.org/#concept-header-extract-mime-type>.

use data_url::mime::Mime;
use encoding_rs::{Encoding, UTF_8};

use crate::files::encoding::Decoded;

const HTML: &str = "text/html";
const XHTML: &str = "application/xhtml+xml";

pub(super) struct MediaType {
    /// The type and the subtype, in lower case.
    pub(super) essence: String,
    pub(super) charset: Option<String>,
}

impl MediaType {
    /// The last valid type in `fields`, each of which may list several. It inherits the charset of
    /// the same type before it, so `text/html; charset=gbk, text/html` is in GBK.
    pub(super) fn of_fields<'a>(fields: impl Iterator<Item = &'a str>) -> Option<MediaType> {
        let types = fields.flat_map(split_list).filter_map(|value| value.parse::<Mime>().ok());
        types.filter(|mime| !mime.matches("*", "*")).fold(None, |last: Option<MediaType>, mime| {
            let essence = format!("{}/{}", mime.type_, mime.subtype);
            let inherited = last.filter(|last| last.essence == essence).and_then(|it| it.charset);
            let charset = mime.get_parameter("charset").map(str::to_owned).or(inherited);
            Some(MediaType { essence, charset })
        })
    }

    pub(super) fn is_page(&self) -> bool {
        self.essence == HTML || self.is_xhtml()
    }

    pub(super) fn is_xhtml(&self) -> bool {
        self.essence == XHTML
    }

    /// Whether it only says that the server does not know.
    pub(super) fn is_unknown(&self) -> bool {
        matches!(&*self.essence, "unknown/unknown" | "application/unknown")
    }
}

/// Splits at each comma that is not in quotes.
fn split_list(list: &str) -> impl Iterator<Item = &str> {
    let (mut in_quotes, mut is_escaped) = (false, false);
    list.split(move |c| {
        in_quotes ^= c == '"' && !is_escaped;
        is_escaped = in_quotes && c == '\\' && !is_escaped;
        c == ',' && !in_quotes
    })
}

impl Decoded {
    /// What the text alone does not tell, as a media type: that it is XHTML, or was in an encoding
    /// that the queries of its URLs use too. It is `None` for HTML in UTF-8.
    ///
    /// Keep it beside the text in a table of pages, for [`Decoded::from_text`].
    pub fn read_as(&self) -> Option<String> {
        let essence = if self.is_xml() { XHTML } else { HTML };
        (self.is_xml() || self.encoding() != UTF_8.name())
            .then(|| format!("{essence}; charset={}", self.encoding()))
    }

    /// The page whose [`text`](Decoded::text) and [`read_as`](Decoded::read_as) were these.
    ///
    /// ```
    /// use coppice_html::{Html, LoadOptions, encoding::Decoded};
    ///
    /// let page = Decoded::from_text("<p><script/>Hazel</p>", "application/xhtml+xml");
    /// assert_eq!(Html::load_decoded(&page, &LoadOptions::default())?.to_text(), "Hazel");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn from_text(text: impl Into<String>, read_as: &str) -> Decoded {
        let media = MediaType::of_fields([read_as].into_iter());
        let charset = media.as_ref().and_then(|media| media.charset.as_ref());
        let encoding = charset.and_then(|label| Encoding::for_label(label.as_bytes()));
        Decoded::without_bytes(text.into(), encoding.unwrap_or(UTF_8))
            .served_as_xml(media.is_some_and(|media| media.is_xhtml()))
    }
}

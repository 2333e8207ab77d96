//! Random markup that is dense in the cases where parsers differ.

use proptest::prelude::*;

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "<p>", "</p>", "<div>", "</div>", "<span class=a>", "</span>", "<b>", "</b>", "<i>", "</i>",
    "<a href=\"u?a&amp;b\">", "</a>", "<nobr>", "<ul>", "</ul>", "<li>", "</li>", "<dd>", "<h1>",
    "</h2>", "<br>", "</br>", "<img src='x'/>", "<X-y Z>", "</x-Y>", "<pre>", "</pre>", "<button>",
    "<table>", "</table>", "<tr>", "</tr>", "<td>", "</td>", "<caption>", "<col>", "<tbody>",
    "<form>", "</form>", "<object>", "</object>", "<select>", "</select>", "<option>",
    "<selectedcontent>", "<input type=hidden>", "<template>", "</template>", "<svg>", "</svg>",
    "<foreignObject>", "<g viewbox=1>", "</g>", "<math>", "<annotation-xml encoding=text/html>",
    "<mi>", "<![CDATA[", "]]>", "<script>", "</script>", "<title>", "</title>", "<textarea>",
    "</textarea>", "<style>", "</style>", "<noscript>", "<meta>", "<html a>", "<head>", "</head>",
    "<body b=1>", "</body>", "</html>", "<frameset>", "<!doctype html>", "<!DOCTYPE a PUBLIC \"",
    "<!--c-->", "<!--", "-->", "<?pi d?>", "<?", "<!", "</", "</>", "<", ">", "\"", "'", "=", "/",
    "<a b=\"", "<i c='", "<q ", "text", "more words", "é𝒳", " ", "\n", "\r\n", "\r", "\0", "\u{1}",
    "&amp;", "&not", "&#10;", "&#x", "&", ";",
];

pub fn piece() -> impl Strategy<Value = &'static str> + Clone {
    prop::sample::select(PIECES)
}

/// Up to `most` pieces, drawn from a few, so that they meet their own kind.
pub fn soup(most: usize) -> impl Strategy<Value = String> {
    let picks = prop::collection::vec(any::<prop::sample::Index>(), 0..most);
    (prop::collection::vec(piece(), 2..16), picks)
        .prop_map(|(few, picks)| picks.iter().map(|pick| *pick.get(&few)).collect())
}

//! Text stays text: readers find the source's words in the output, each in its setting.
//! `pulldown-cmark` reads CommonMark, and `comrak` reads as GitHub does, linking bare URLs.

use coppice_html::syntax::{SAFE_URL_SCHEMES, is_block_element, sanitize_url};
use coppice_html::testing::Generator;
use coppice_html::{Html, Node};
use proptest::prelude::*;
use proptest::sample::select;
use pulldown_cmark::{Event, Options, Parser};

use crate::markdown::trees;
use crate::support;

/// What encloses a character.
#[derive(Clone, Debug, Default, PartialEq)]
struct Setting {
    styles: [bool; 5],
    code: bool,
    link: Option<String>,
    pre: bool,
    heading: Option<String>,
    /// A `q` for each quote, a `u` for each bulleted item and an `o` for each numbered one.
    containers: String,
    in_cell: bool,
}

#[derive(Debug)]
struct Letter {
    c: char,
    starts_word: bool,
    setting: Setting,
}

#[rustfmt::skip]
const UNSHOWN: &[&str] = &[
    "annotation", "annotation-xml", "datalist", "desc", "iframe", "noembed", "noframes", "noscript",
    "script", "style", "template", "title",
];
const APART: &[&str] = &["br", "button", "legend", "option", "select", "textarea", "xmp"];
const IMAGE: char = '🖼';

/// The characters that a reader of `page` sees. Written as plainly as can be, to be believed.
fn letters(page: &Html) -> Vec<Letter> {
    fn visit(
        node: &Node,
        mut setting: Setting,
        mut list: char,
        apart: &mut bool,
        out: &mut Vec<Letter>,
    ) {
        let name = node.name().unwrap_or_default();
        let is_flat = setting.pre || setting.heading.is_some();
        let url = |attribute| {
            let value = node.attribute(attribute)?;
            // Which schemes are kept is tested apart.
            Some(sanitize_url(value, SAFE_URL_SCHEMES).replace("%20", ""))
                .filter(|url| !url.is_empty())
        };
        let mut text = node.as_text().unwrap_or_default().to_owned();
        match name {
            _ if UNSHOWN.contains(&name) => return,
            "em" | "i" => setting.styles[0] = true,
            "strong" | "b" => setting.styles[1] = true,
            "del" | "s" | "strike" => setting.styles[2] = true,
            "sub" => setting.styles[3] = true,
            "sup" => setting.styles[4] = true,
            "code" | "samp" | "tt" => setting.code = true,
            "a" => setting.link = url("href").or(setting.link),
            "img" if !setting.pre => {
                let has_alt = node.attribute("alt").is_some_and(|alt| !alt.trim().is_empty());
                text.extend((has_alt || url("src").is_some()).then_some(IMAGE));
            }
            "pre" | "xmp" => (setting.pre, setting.code) = (true, true),
            "td" | "th" => setting.in_cell = true,
            _ if is_flat => {}
            "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => setting.heading = Some(name.into()),
            "blockquote" => {
                setting.containers.push('q');
                list = 'u';
            }
            "ul" | "menu" => list = 'u',
            "ol" => list = 'o',
            "li" => setting.containers.push(std::mem::replace(&mut list, 'u')),
            _ => {}
        }
        for c in text.chars() {
            if c.is_whitespace() && c != '\u{85}' || c == '\u{FEFF}' {
                *apart = true;
            } else {
                out.push(Letter {
                    c,
                    starts_word: std::mem::take(apart),
                    setting: setting.clone(),
                });
            }
        }
        let stands_apart = is_block_element(name) || APART.contains(&name);
        *apart |= stands_apart;
        let mut follows_item = false;
        for child in node.children() {
            let (mut setting, start) = (setting.clone(), out.len());
            // What lies between items belongs to the one before.
            let wraps_items =
                child.has_name("div") && child.children().iter().any(|c| c.has_name("li"));
            if follows_item && !child.has_name("li") && !wraps_items {
                setting.containers.push(list);
            }
            visit(child, setting, list, apart, out);
            follows_item |= child.has_name("li")
                && matches!(name, "ul" | "ol")
                && !is_flat
                && out.len() > start;
        }
        *apart |= stands_apart;
    }
    let mut out = Vec::new();
    visit(page.document(), Setting::default(), 'u', &mut true, &mut out);
    out
}

fn assert_harmless(tag: &str) {
    const TAGS: &[&str] =
        &["br", "code", "del", "em", "ins", "kbd", "mark", "strong", "sub", "sup", "u"];
    assert!(TAGS.contains(&tag.trim_matches(['<', '/', '>'])), "{tag}");
}

/// As [`read`], by a reader that links bare URLs.
pub fn read_as_github(markdown: &str) -> Html {
    use comrak::nodes::NodeValue;

    let mut options = comrak::Options::default();
    (options.extension.table, options.extension.strikethrough) = (true, true);
    (options.extension.autolink, options.render.r#unsafe) = (true, true);
    let arena = comrak::Arena::new();
    let root = comrak::parse_document(&arena, markdown, &options);
    for node in root.descendants() {
        match &node.data.borrow().value {
            NodeValue::HtmlBlock(block) => panic!("an HTML block: {}", block.literal),
            NodeValue::HtmlInline(tag) => assert_harmless(tag),
            _ => {}
        }
    }
    let mut html = String::new();
    comrak::format_html(root, &options, &mut html).unwrap();
    Html::parse(html)
}

/// The HTML that `markdown` means, having checked that it spells out only harmless tags.
pub fn read(markdown: &str) -> Html {
    let events = Parser::new_ext(markdown, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH);
    let mut html = String::new();
    let checked = events.inspect(|event| match event {
        Event::Html(block) => panic!("an HTML block: {block}"),
        Event::InlineHtml(tag) => assert_harmless(tag),
        _ => {}
    });
    pulldown_cmark::html::push_html(&mut html, checked);
    Html::parse(html)
}

/// A URL without what the reader's own percent-encoding could have changed.
fn plain(url: Option<&str>) -> Option<String> {
    let mut parts = url?.split('%');
    let first = parts.next().into_iter();
    let rest = parts.map(|part| part.trim_start_matches(|c: char| c.is_ascii_hexdigit()));
    Some(
        first
            .chain(rest)
            .flat_map(str::chars)
            .filter(|c| matches!(c, 'g'..='z' | '/' | '?'))
            .collect(),
    )
}

/// Reads `page`'s Markdown back. The error shows the first character that differs.
fn compare(page: &Html) -> Result<(), String> {
    let (before, markdown) = (letters(page), page.to_markdown());
    compare_letters(&before, &letters(&read(&markdown)), &markdown, false)?;
    compare_letters(&before, &letters(&read_as_github(&markdown)), &markdown, true)
        .map_err(|fault| format!("as GitHub reads it: {fault}"))
}

fn compare_letters(
    before: &[Letter],
    after: &[Letter],
    markdown: &str,
    autolinks: bool,
) -> Result<(), String> {
    for at in 0..before.len().max(after.len()) {
        let same = before.get(at).zip(after.get(at)).is_some_and(|(old, new)| {
            let (was, is) = (&old.setting, &new.setting);
            let keeps_blocks = is.in_cell
                || (was.heading == is.heading && (was.pre == is.pre || is.heading.is_some()));
            let keeps_link = is.pre
                || (autolinks && was.link.is_none())
                || plain(was.link.as_deref()) == plain(is.link.as_deref());
            (old.c, old.starts_word) == (new.c, new.starts_word)
                && (is.pre || was.styles == is.styles)
                && (was.code == is.code || old.c == IMAGE)
                && (was.in_cell || !is.in_cell)
                && (is.in_cell || was.containers == is.containers)
                && keeps_blocks
                && keeps_link
        });
        if !same {
            let near = |letters: &[Letter]| {
                let text: String =
                    letters.iter().skip(at.saturating_sub(30)).take(60).map(|l| l.c).collect();
                format!("{:?} in {text:?}", letters.get(at))
            };
            let shown = if markdown.len() < 2000 { markdown } else { "" };
            return Err(format!("was {}\nis  {}\n{shown}", near(before), near(after)));
        }
    }
    Ok(())
}

/// Text made of all that means something in Markdown.
fn text() -> impl Strategy<Value = String> {
    #[rustfmt::skip]
    const PIECES: &[&str] = &[
        "a", "word", "字", "é", " ", " ", "\n", "\t", "\u{A0}", "\u{85}", "*", "**", "_", "`", "```", "~",
        "~~", "[", "]", "(", ")", "]:", "!", "#", "-", "---", "+", "=", ":", "|", "\\", "1", "1.", "2)",
        "&amp;", "amp;", "&amp;#35;", "&lt;", "&lt;b>", ">", "\"", ".", "。", "「", "€", "Ⓐ", "😀", "http://x",
        "https://example.org/", "www.example.org/", "a@example.org", "&lt;img src=x>",
    ];
    prop::collection::vec(select(PIECES), 1..4).prop_map(|pieces| pieces.concat())
}

fn row(item: impl Strategy<Value = String>) -> impl Strategy<Value = String> {
    prop::collection::vec(item, 0..4).prop_map(|items| items.concat())
}

fn element(
    names: &'static [&'static str],
    content: impl Strategy<Value = String>,
) -> impl Strategy<Value = String> {
    (select(names), content).prop_map(|(name, content)| format!("<{name}>{content}</{name}>"))
}

fn phrasing() -> impl Strategy<Value = String> {
    let styled = || {
        let image =
            (text(), text()).prop_map(|(src, alt)| format!("<img src='/i{src}' alt='{alt}'>"));
        let leaf = prop_oneof![8 => text(), 1 => Just("<br>".to_owned()), 1 => image];
        leaf.prop_recursive(3, 12, 3, |inner| {
            element(&["b", "i", "b", "i", "s", "code", "sup"], row(inner))
        })
    };
    let link = (text(), text(), row(styled()))
        .prop_map(|(url, title, content)| {
            format!("<a href='/u{url}' title='{title}'>{content}</a>")
        })
        .boxed();
    row(prop_oneof![6 => styled(), 1 => link.clone(), 1 => element(&["b", "i", "s"], link)])
}

fn flow() -> impl Strategy<Value = String> {
    let leaf = prop_oneof![
        3 => phrasing(),
        3 => element(&["p", "h2", "pre", "xmp"], phrasing()),
        1 => Just("<hr>".to_owned()),
    ];
    row(leaf.prop_recursive(4, 16, 3, |inner| {
        let cells = row(element(&["td", "th"], row(inner.clone())));
        prop_oneof![
            element(&["div", "blockquote", "b"], row(inner.clone())),
            element(&["ul", "ol", "ol start=99"], row(element(&["li"], row(inner)))),
            element(&["table"], row(element(&["tr"], cells))),
        ]
    }))
}

proptest! {
    #![proptest_config(support::seeded(1000))]

    #[test]
    fn generated_pages_read_back(source in prop_oneof![phrasing(), flow()]) {
        for page in trees(&source) {
            compare(&page).map_err(TestCaseError::fail)?;
        }
    }
}

#[test]
fn messy_source_makes_no_markup_of_its_own() {
    let generator = Generator::default();
    for seed in 0..1000 {
        // If a fence is left open, the first of this block's closes it.
        let source = generator.source(seed) + "<pre>&lt;script></pre>";
        for markdown in trees(&source).iter().map(Html::to_markdown) {
            read(&markdown);
            read_as_github(&markdown);
        }
    }
}

/// `page` without what is deliberately written as other characters than a browser shows: formulas,
/// embeds, ruby, tasks, footnotes, line numbers and list labels. Those have tests of their own.
fn without_conventions(page: &Html) -> Html {
    const RESPELLED: &[&str] = &[
        "audio", "embed", "iframe", "input", "math", "object", "rp", "rt", "script", "tfoot",
        "video",
    ];
    const KEPT: &[&str] = &["alt", "colspan", "href", "role", "rowspan", "src", "start", "title"];
    page.prune(|node| match node.name() {
        Some(name) if RESPELLED.contains(&name) => None,
        Some(_) => {
            Some(node.with_attributes(node.attributes().filter(|a| KEPT.contains(&a.name()))))
        }
        None => Some(node.clone()),
    })
}

#[test]
#[ignore = "needs the outside data"]
fn real_pages_read_back() {
    let mut faults = Vec::new();
    for (name, source) in support::pages() {
        for page in trees(&source) {
            faults.extend(
                compare(&without_conventions(&page)).err().map(|fault| format!("{name}: {fault}")),
            );
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

//! Noticing that a page which was read as plain HTML is a template, before an edit of it is saved.
//!
//! An HTML parser takes code for text, attributes or comments, so an edit can land inside it. Every
//! exact write-back goes through [`Html::guard_template_code`].

use std::ops::Range;
use std::sync::LazyLock;

use memchr::memmem::Finder;
use wide::u8x16;

use crate::Html;
use crate::provenance::{ParsedSource, Splice};
use crate::syntax::scan::among;
use crate::syntax::template::{CodeFinder, Context, front_matter};
use crate::syntax::{BYTE_ORDER_MARK, Syntax, Tag, ends_name, scan};
use crate::tree::Node;
use crate::write_back::AlteredCode;

/// Strings that suggest a syntax, the surest first. Several syntaxes share `{{`.
#[rustfmt::skip]
const SIGNS: [(Syntax, &[&str]); 12] = [
    (Syntax::Blade, &["@endif", "@endforeach", "@endsection", "@extends(", "@section(", "@include("]),
    (Syntax::Php, &["<?php", "<?PHP", "<?=", "<? "]),
    (Syntax::Django, &["{% load ", "{% url ", "{% csrf_token", "{% blocktrans"]),
    (Syntax::Liquid, &["{% assign ", "{%- assign ", "{% capture ", "{% unless ", "{% elsif "]),
    (Syntax::Jinja, &["{%"]),
    (Syntax::Erb, &["<%"]),
    (Syntax::Handlebars, &["{{#", "{{>", "{{~"]),
    (Syntax::Go, &["{{ end ", "{{end}}", "{{- ", "{{ .", "{{.", "{{ partial ", "{{ template ", "{{/*"]),
    (Syntax::Svelte, &["{#if ", "{#each ", "{#await ", "{@", "={"]),
    (Syntax::Angular, &["]=\"", "*ng", "(click)=", "@if (", "@if(", "@for (", "@for(", "@switch ("]),
    (Syntax::Vue, &[" v-if=", " v-for=", " :", "\t:"]),
    (Syntax::Jinja, &["{{", "{# "]),
];

impl Syntax {
    /// The syntax that `source` seems to be in, if it has what looks like template code. It is a
    /// guess, fit for a hint: a page about templates looks like one too.
    ///
    /// ```
    /// use coppice_html::Syntax;
    ///
    /// assert_eq!(Syntax::guess("<p><?= $name ?></p>"), Some(Syntax::Php));
    /// assert_eq!(Syntax::guess("<script>f({{}})</script><p>Plain</p>"), None);
    /// ```
    pub fn guess(source: &str) -> Option<Syntax> {
        first_code(source).filter(|_| foreign_sign(source).is_none()).map(|(syntax, _)| syntax)
    }
}

/// Something in `source` that is Razor's or JSP's. Some of their code looks like Angular's or ERB's,
/// but those syntaxes would miss most of it.
pub(super) fn foreign_sign(source: &str) -> Option<&'static str> {
    ["@model ", "@Html.", "@Url.", "@Model.", "<%@", "<c:"]
        .into_iter()
        .find(|it| source.contains(it))
}

/// The syntax that `source` seems to be in, with the first of its code.
pub(super) fn first_code(source: &str) -> Option<(Syntax, String)> {
    let data = front_matter(source.trim_start_matches(BYTE_ORDER_MARK));
    if data.is_none() && !may_have_code(source) {
        return None;
    }
    let first = |syntax| Some((syntax, code_of(source, syntax).into_iter().next()?));
    suspects(source).find_map(first)
}

/// False if one quick pass shows that no sign of code lies outside the scripts and styles.
fn may_have_code(source: &str) -> bool {
    let (bytes, mut at, mut raw_end) = (source.as_bytes(), 0, 0);
    loop {
        at = match at < raw_end {
            true => next_php(bytes, at, raw_end),
            false => scan::find_sequence(bytes, at, |next| {
                may_open_code(next)
                    | among(next[0], *b"@")
                    | (among(next[0], *b"]*") & among(next[1], *b"=n"))
                    | (among(next[0], *b" \t") & among(next[1], *b":"))
                    | (among(next[0], *b"v") & among(next[1], *b"-"))
            }),
        };
        match bytes[at..] {
            [] => return false,
            [b'<', b'?', ..] => return true,
            _ if at < raw_end => {}
            [b'<', b's' | b'S', ..] => raw_end = end_of_script(source, at),
            [b'<', b'%', ..] | [b'{', b'{' | b'%' | b'#' | b'@', ..] => return true,
            [b']', b'=', ..] | [b'*', b'n', b'g', ..] => return true,
            [b'{', ..] if source[..at].ends_with('=') => return true,
            [b'v', b'-', b'i', b'f', b'=', ..] | [b'v', b'-', b'f', b'o', b'r', b'=', ..] => {
                return true;
            }
            [b' ' | b'\t', b':', ref rest @ ..] => {
                let name =
                    rest.iter().take_while(|&&it| it.is_ascii_lowercase() || it == b'-').count();
                if name > 0 && rest[name..].starts_with(b"=\"") {
                    return true;
                }
            }
            [b'@', ..] => {
                let mut signs = SIGNS.iter().flat_map(|(_, signs)| *signs);
                if signs.any(|sign| source[at..].starts_with(sign)) {
                    return true;
                }
            }
            _ => {}
        }
        at += 1;
    }
}

impl Html {
    /// Checks that `new_source`, which was written from an edited version of this page, still has
    /// all that looks like template code in this page's source, unchanged and in order.
    ///
    /// [`Html::to_source`] makes this check by itself. A page that was parsed as a template always passes, since its edits know where the code is.
    /// XML is checked, since it may be a template too.
    ///
    /// ```
    /// use coppice_html::{Edit, Html, Syntax};
    ///
    /// let page = Html::parse("<ul>{% for a in b %}<li>{{ a }}{% endfor %}</ul>");
    /// let edited = page.rewrite("li", |_| Edit::remove())?;
    /// let error = page.check_template_code(&edited.to_source_lossy()).unwrap_err();
    /// assert_eq!((error.syntax(), error.code()), (Syntax::Jinja, "{{ a }}"));
    /// # Ok::<(), coppice_html::edit::EditError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If some such code was changed, moved or removed.
    pub fn check_template_code(&self, new_source: &str) -> Result<(), AlteredCode> {
        match self.parsed_source().filter(|_| self.may_be_unmarked()) {
            Some(source) => check_code_is_kept(&source, new_source),
            None => Ok(()),
        }
    }

    /// [`Html::check_template_code`] for the `splices` to this version's `parsed` source. It parses
    /// only if one of them touches something that is spelled like code, which few do.
    pub(super) fn guard_template_code(
        &self,
        parsed: &ParsedSource,
        splices: &[Splice],
    ) -> Result<(), AlteredCode> {
        if splices.is_empty() || !self.may_be_unmarked() {
            return Ok(());
        }
        let source = || parsed.source().text();
        match touches(parsed.like_code().get_or_init(|| like_code(&source())), splices, |it| {
            &it.range
        }) {
            true => check_code_is_kept(&source(), &parsed.source().text_after(splices)),
            false => Ok(()),
        }
    }

    pub(super) fn may_be_unmarked(&self) -> bool {
        !self.is_plain_html() && matches!(self.syntax(), None | Some(Syntax::Xml))
    }
}

/// Whether any of some `changes`, which are in order, lies in what [`like_code`] found.
pub(super) fn touches<T>(
    (front_matter, code): &(usize, Vec<Range<usize>>),
    changes: &[T],
    range: impl Fn(&T) -> &Range<usize>,
) -> bool {
    let is_touched = |code: &Range<usize>| {
        let next = changes.partition_point(|change| range(change).end <= code.start);
        changes.get(next).is_some_and(|change| range(change).start < code.end)
    };
    changes.first().is_some_and(|first| range(first).start < *front_matter)
        || code.iter().any(is_touched)
}

/// False if [`like_code`] would find nothing that matters. It is quicker, since it is told where the
/// `scripts` are.
pub(super) fn may_have_like_code(
    source: &str,
    scripts: impl Iterator<Item = Range<usize>>,
) -> bool {
    let (bytes, mut at) = (source.as_bytes(), 0);
    for script in scripts.chain(std::iter::once(source.len()..source.len())) {
        while at < script.start {
            at = scan::find_sequence(&bytes[..script.start], at, |[first, second, _]| {
                among(first, *b"{") | (among(first, *b"<") & among(second, *b"?%"))
            });
            match bytes[at..script.start] {
                [b'<', ..] | [b'{', b'{' | b'%' | b'#' | b':' | b'/' | b'@', ..] => return true,
                [b'{', ..] if source[..at].ends_with('=') => return true,
                _ => at += 1,
            }
        }
        if next_php(bytes, script.start, script.end) < script.end {
            return true;
        }
        at = script.end;
    }
    front_matter(source.trim_start_matches(BYTE_ORDER_MARK)).is_some()
}

pub(super) fn check_code_is_kept(source: &str, new_source: &str) -> Result<(), AlteredCode> {
    for syntax in suspects(source) {
        let old = code_of(source, syntax);
        let mut new =
            if old.is_empty() { continue } else { code_of(new_source, syntax).into_iter() };
        if let Some(code) = old.into_iter().find(|code| !new.any(|kept| kept == *code)) {
            return Err(AlteredCode::new(syntax, code));
        }
    }
    Ok(())
}

/// The length of any front matter, and the stretches that some syntax would take as code.
///
/// It makes one quick pass over `source`. Like [`code_of`], it sees only PHP in scripts and styles,
/// whose braces would make every page a suspect.
pub(super) fn like_code(source: &str) -> (usize, Vec<Range<usize>>) {
    use Syntax::{Erb, Go, Handlebars, Jinja, Php, Svelte};

    let data = front_matter(source.trim_start_matches(BYTE_ORDER_MARK));
    let (bytes, mut found) = (source.as_bytes(), Vec::new());
    // Each syntax's finder, and where the last code that it found ends.
    let mut finders =
        [Php, Erb, Jinja, Handlebars, Go, Svelte].map(|it| (CodeFinder::new(it, source), 0));
    let (mut at, mut raw_end, mut comment_end) = (0, 0, 0);
    loop {
        at = match at < raw_end {
            true => next_php(bytes, at, raw_end),
            false => scan::find_sequence(bytes, at, |next| {
                may_open_code(next) | (among(next[0], *b"<") & among(next[1], *b"!"))
            }),
        };
        if at >= source.len() {
            return (data.unwrap_or_default(), found);
        }
        let syntaxes: &[Syntax] = match bytes[at..] {
            [b'<', b'?', ..] => &[Php],
            _ if at < raw_end => &[],
            [b'<', b'%', ..] => &[Erb],
            [b'{', b'{', ..] => &[Jinja, Handlebars, Go],
            [b'{', b'%' | b'#', ..] => &[Jinja, Svelte],
            [b'{', b':' | b'/' | b'@', ..] => &[Svelte],
            [b'{', ..] if source[..at].ends_with('=') => &[Svelte],
            [b'<', b'!', b'-', b'-', ..] if at >= comment_end => {
                comment_end = source[at..].find("-->").map_or(source.len(), |len| at + len);
                &[]
            }
            [b'<', b's' | b'S', ..] if at >= comment_end => {
                raw_end = end_of_script(source, at);
                &[]
            }
            _ => &[],
        };
        for (finder, done) in &mut finders {
            let is_asked = !syntaxes.is_empty() && syntaxes.contains(&finder.syntax) && at >= *done;
            if let Some(end) = is_asked.then(|| finder.end_of_code(at, Context::Text)).flatten() {
                found.push(at..end);
                *done = end;
            }
        }
        at += 1;
    }
}

/// The places at which code, a script or a style sheet may begin. Most tags are not among them.
#[inline(always)]
fn may_open_code([first, second, third]: [u8x16; 3]) -> u8x16 {
    let small = |letters: u8x16| letters | u8x16::splat(0x20);
    let is_raw = among(small(second), *b"s") & among(small(third), *b"ct");
    among(first, *b"{") | (among(first, *b"<") & (among(second, *b"?%") | is_raw))
}

/// The next `<?` from `at` on, or else `end`.
fn next_php(bytes: &[u8], at: usize, end: usize) -> usize {
    static OPENER: LazyLock<Finder<'static>> = LazyLock::new(|| Finder::new("<?"));
    OPENER.find(&bytes[at..end]).map_or(end, |len| at + len)
}

/// Where the script or style sheet whose start tag is at `start` ends; 0 if
/// no such tag is there, or if it has a brace, which may begin code in one of its attributes.
fn end_of_script(source: &str, start: usize) -> usize {
    let bytes = source.as_bytes();
    let is_at = |at: usize, name: &str| {
        bytes.get(at..at + name.len()).is_some_and(|own| own.eq_ignore_ascii_case(name.as_bytes()))
            && bytes.get(at + name.len()).copied().is_some_and(ends_name)
    };
    let Some(name) = ["script", "style"].into_iter().find(|name| is_at(start + 1, name)) else {
        return 0;
    };
    let mut at = scan::find(bytes, start + 1, [b'>', b'{', b'<']);
    if bytes.get(at) != Some(&b'>') {
        return 0;
    }
    while at < bytes.len() && !(bytes[at..].starts_with(b"</") && is_at(at + 2, name)) {
        at = memchr::memchr(b'<', &bytes[at + 1..]).map_or(bytes.len(), |len| at + 1 + len);
    }
    at
}

/// The syntaxes that are worth a parse of `source`.
fn suspects(source: &str) -> impl Iterator<Item = Syntax> {
    let shown =
        SIGNS.into_iter().filter(|(_, signs)| signs.iter().any(|sign| source.contains(sign)));
    // Jekyll's pages have front matter, and need have no other code.
    let data = front_matter(source.trim_start_matches(BYTE_ORDER_MARK)).map(|_| Syntax::Liquid);
    let shown =
        shown.map(move |(syntax, _)| data.filter(|_| syntax == Syntax::Jinja).unwrap_or(syntax));
    shown.chain(data)
}

/// What `source` has in `syntax` that an ordinary page is unlikely to have, in order.
fn code_of(source: &str, syntax: Syntax) -> Vec<String> {
    let page = Html::parse_with(source, syntax);
    let (mut found, mut walk) = (Vec::new(), page.walk());
    while let Some(node) = walk.next() {
        // Scripts are full of braces, and hold templates of their own.
        if matches!(node.tag(), Tag::Script | Tag::Style) && syntax != Syntax::Php {
            walk.skip_children();
        }
        if let Some(code) = node.as_code().filter(|code| front_matter(code).is_some()) {
            found.push(code.into());
            continue;
        }
        let directives = node.attributes().filter(|it| syntax.is_directive(it.name()));
        found
            .extend(directives.filter_map(|it| Some(format!("{}=\"{}\"", it.name(), it.value()?))));
        let attributes =
            node.attributes().flat_map(|it| [it.name(), it.value().unwrap_or_default()]);
        for text in node.name().into_iter().chain(attributes).chain(node.as_code()) {
            let code = syntax.code_in(text, Context::Text).map(|range| &text[range]);
            found.extend(code.filter(|code| is_telling(syntax, code, node)).map(String::from));
        }
    }
    found
}

/// False for code that is as likely to be something else. It lies in a string of `node`.
fn is_telling(syntax: Syntax, code: &str, node: &Node) -> bool {
    match syntax {
        Syntax::Php => !code.starts_with("<?xml"),
        // Plain pages have braces in prose and in quoted JSON, but not in unquoted values.
        Syntax::Svelte if node.is_element() => {
            let before = node.offset_in_shared_text(code).map(|at| &node.shared_text()[..at]);
            before.is_some_and(|before| before.ends_with('='))
                && node.attributes().any(|it| it.value() == Some(code))
        }
        Syntax::Svelte => code[1..].starts_with(['#', ':', '/', '@']),
        Syntax::Angular => code.starts_with('@'),
        Syntax::Vue => false,
        _ => true,
    }
}

//! Refusing to rename, wrap, remove or append to an element whose end the template does not settle.
//!
//! The parser pairs tags as they are written, but a template's output may pair them otherwise:
//!
//! - `header.php` opens a `div` that `footer.php` closes.
//! - `{% if a %}<div class=a>{% else %}<div>{% endif %}` has two start tags for one end tag, so the
//!   enclosing `div`s are all paired with the wrong one.
//! - `<?php echo '</div>' ?>` prints an end tag.

use super::TemplateGuard;
use super::blocks::quoted;
use crate::edit::change::error::Refusal;
use crate::render::MarkupRules;
use crate::syntax::Nesting;
use crate::syntax::template::{BlockTag, Context};
use crate::tree::{Edge, Node, Traverse};

impl TemplateGuard<'_> {
    pub(in crate::edit::change) fn check_end_is_known(
        &self,
        element: &Node,
    ) -> Result<(), Refusal> {
        let Some(name) = element.name() else { return Ok(()) };
        let reason = if self.lacks_end_tag(element) {
            format!("this file has no end tag for the <{name}>")
        } else if let Some(code) = self.code_between_tags(element) {
            format!("where the <{name}> ends depends on {}", quoted(code))
        } else {
            return Ok(());
        };
        Err(Refusal::CutsCode(reason))
    }

    /// Whether `element` was parsed without an end tag, and is not one that needs none.
    fn lacks_end_tag(&self, element: &Node) -> bool {
        let is_optional = self.syntax.implies_end_tags() && Nesting::of(element.tag()).own != 0;
        if is_optional || self.page.end_tag_span(element).is_some() {
            return false;
        }
        // A void or self-closed element is all start tag, and nothing else that lacks an end is.
        self.page.span(element).is_some_and(|span| {
            let source = self.page.parsed_source().unwrap_or_default();
            let is_one_tag = self.page.start_tag_span(element) == Some(span);
            let is_void = MarkupRules::for_root(self.page.document()).is_void(element);
            !(is_one_tag && (is_void || source[span.bytes()].ends_with("/>")))
        })
    }

    /// Some code in `element` that may give it, or one of its name inside it, another end tag.
    ///
    /// Both tags may be conditional, as in `{% if a %}<b>{% endif %}x{% if a %}</b>{% endif %}`. So
    /// it is enough that as many blocks open as close between them, with no `else` of an outer one.
    fn code_between_tags<'n>(&self, element: &'n Node) -> Option<&'n str> {
        let name = element.name()?;
        // For each open block that began inside `element`, how many began before it.
        let (mut blocks, mut begun) = (Vec::new(), 0);
        // For each open element of this name: `level` and `begun` at its start.
        let (mut namesakes, mut level) = (Vec::<(isize, usize)>::new(), 0);
        let (mut last_tag, mut printing_code, mut printed) = (None, None, 0);
        for edge in Traverse::uncapped(element) {
            let Edge::Open(node) = edge else {
                if edge.node().has_name(name) && namesakes.pop()?.0 != level {
                    return last_tag;
                }
                continue;
            };
            namesakes.extend(node.has_name(name).then_some((level, begun)));
            for (tag, code) in self.block_tags(node) {
                last_tag = Some(code);
                match tag {
                    BlockTag::Middle if blocks.last() < Some(&namesakes.last()?.1) => {
                        return last_tag;
                    }
                    BlockTag::Middle => {}
                    BlockTag::Close(_) => (level, _) = (level - 1, blocks.pop()),
                    _ => {
                        blocks.push(begun);
                        (level, begun) = (level + 1, begun + 1);
                    }
                }
            }
            if let Some(code) = node.as_code().filter(|code| self.tags_printed(code, name) != 0) {
                printed += self.tags_printed(code, name);
                printing_code = Some(code);
            }
        }
        printing_code.filter(|_| printed != 0)
    }

    /// How many more start tags than end tags for `name` are written inside some code.
    fn tags_printed(&self, code: &str, name: &str) -> isize {
        let is_comment = ["<%#", "{{--"].iter().any(|opener| code.starts_with(opener));
        if !self.syntax.language().prints_tags
            || is_comment
            || self.syntax.code_in(code, Context::Text).next().is_none()
        {
            return 0;
        }
        let names_it = |rest: &str| {
            rest.split_at_checked(name.len()).is_some_and(|(word, after)| {
                word.eq_ignore_ascii_case(name)
                    && !after.starts_with(|c: char| c.is_alphanumeric() || c == '-')
            })
        };
        let count = |rest: &str| match rest.strip_prefix('/') {
            Some(rest) => -isize::from(names_it(rest)),
            None => isize::from(names_it(rest)),
        };
        code.split('<').skip(1).map(count).sum()
    }
}

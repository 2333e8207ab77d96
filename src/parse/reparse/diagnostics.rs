//! Turning a source's parse errors into [`Diagnostic`]s, the first time that they are asked for.

use super::{Parser, StartTag};
use crate::parse::standard::needs_end_tag;
use crate::provenance::{ByteRange, ParseError, ParseErrorId, TokenKind};
use crate::provenance::{Diagnostic, Flags, ParsedNode, ParsedSource, UnclosedElement};
use crate::syntax::Syntax;
use crate::tree::Category;
use crate::tree::limits::Budget;

/// The parse errors of a source. Plain HTML that was read leniently has none.
pub(crate) fn diagnostics(parsed: &ParsedSource) -> &[Diagnostic] {
    let Some(details) = parsed.details() else {
        let syntax = parsed.root().syntax().filter(|_| parsed.has_spans());
        return syntax
            .map_or(&[], |it| parsed.template_errors.get_or_init(|| in_syntax(parsed, it)));
    };
    details.diagnostics.get_or_init(|| {
        let Some(errors) = details.all_errors() else {
            // It was loaded, so it fitted its budgets once. But the machine may be slower now, and
            // decoded text may be longer than its bytes were.
            let budgets = details.budgets.without(Budget::TimeMs).without(Budget::InputBytes);
            let again = Parser::of(parsed).parse_within(&parsed.source().text(), budgets);
            let mut list = again.map(|again| diagnostics(&again).to_vec()).unwrap_or_default();
            if !parsed.has_spans() {
                list.iter_mut()
                    .for_each(|it| (it.unclosed, it.closes_element) = (Vec::new(), false));
            }
            return list;
        };
        let mut list: Vec<_> = errors.iter().map(|error| error.describe(parsed.source())).collect();
        if parsed.has_spans() {
            note_unclosed_elements(parsed, &mut list);
        }
        list
    })
}

fn in_syntax(parsed: &ParsedSource, syntax: Syntax) -> Vec<Diagnostic> {
    let mut errors = match syntax {
        Syntax::Xml => {
            let errors = super::xml_errors(parsed).into_iter();
            errors.map(|(range, _)| (ParseErrorId::MalformedXml, range)).collect()
        }
        _ => super::template_errors::errors(parsed, syntax),
    };
    errors.sort_by_key(|(_, range)| range.start);
    let errors = errors
        .into_iter()
        .map(|(id, range)| ParseError::named(id, ByteRange::new(range.start, range.end)));
    errors.map(|error| error.describe(parsed.source())).collect()
}

/// Gives each unexpected token the elements that it ended, and that needed an end tag of their own.
/// Those that nothing ended go to the `</body>` after them, or else to the end of the input.
fn note_unclosed_elements(parsed: &ParsedSource, list: &mut [Diagnostic]) {
    let tokens_where = |test: fn(&Diagnostic) -> bool| {
        let listed = list.iter().zip(0..).filter(|(diagnostic, _)| test(diagnostic));
        let mut tokens: Vec<(usize, usize)> =
            listed.map(|(diagnostic, index)| (diagnostic.span().bytes().start, index)).collect();
        tokens.sort_unstable();
        tokens
    };
    let tokens = tokens_where(|own| own.tag_name().is_some());
    let last_tokens = tokens_where(|own| match own.token_kind() {
        Some(TokenKind::EndTag) => matches!(own.tag_name(), Some("body" | "html")),
        kind => kind == Some(TokenKind::Eof),
    });
    let first_from = |tokens: &[(usize, usize)], offset: usize| {
        tokens.get(tokens.partition_point(|&(at, _)| at < offset)).copied()
    };
    if tokens.is_empty() && last_tokens.is_empty() {
        return;
    }

    let len = parsed.source().len();
    let mut pending = vec![parsed.root_node()];
    while let Some(node) = pending.pop() {
        let bounds = node.record().bounds();
        let token = match bounds.end == len {
            true => first_from(&last_tokens, bounds.start),
            false => first_from(&tokens, bounds.end).filter(|&(at, _)| at == bounds.end),
        };
        if let Some((_, index)) = token {
            list[index].unclosed.extend(unclosed(node));
        }
        if let Some(tag) = node.record().end_tag()
            && (!node.is(Flags::INFERRED) || node.is(Flags::COPY))
            && let Some((_, index)) = first_from(&tokens, tag.start).filter(|it| it.0 == tag.start)
        {
            list[index].closes_element = true;
        }
        let may_hold_more = bounds.end == len
            || node.is(Flags::DISTURBED)
            || node.node().category() == Category::TemplateContent
            || first_from(&tokens, bounds.start).is_some_and(|(at, _)| at <= bounds.end);
        if may_hold_more {
            pending.extend(node.children().filter(|child| child.node().is_container()));
        }
    }
    list.iter_mut().for_each(|diagnostic| diagnostic.unclosed.reverse());
}

fn unclosed(element: ParsedNode<'_>) -> Option<UnclosedElement> {
    let name = element.node().name().filter(|_| needs_end_tag(element.node()))?;
    if element.record().end_tag().is_some() || element.is(Flags::MISNESTED) {
        return None;
    }
    let tag = Some(StartTag::of(element)).filter(|tag| !tag.is_whole_element)?;
    let start_tag = element.parsed().source().span(tag.range?);
    Some(UnclosedElement { name: name.into(), start_tag })
}

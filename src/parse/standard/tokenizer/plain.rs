//! The short way through the commonest lexeme: plain text, and then a plain tag.
//!
//! Plain means that each string is as it is spelled and that there is no error to report: names in
//! lower case, values in double quotes, no references. At anything else this gives up, having changed
//! nothing, and the lexeme is read by the Standard's rules.

use super::{Attribute, Lexeme, Piece, State, TagToken, Text, Token, Tokenizer};
use crate::parse::standard::meter::Meter;
use crate::provenance::ByteRange;
use crate::syntax::{FEW_ATTRIBUTES, Tag, is_space, name_bit, scan};

/// A lexeme that ends in a tag. Unlike a [`Lexeme`] it has no large enum, so it can stay in registers.
#[derive(Clone, Copy)]
pub(crate) struct TagLexeme {
    pub(crate) text: Text,
    pub(crate) tag: TagToken,
    pub(crate) is_end: bool,
    pub(crate) span: ByteRange,
}

impl TagLexeme {
    #[inline(always)]
    pub(crate) fn of(lexeme: &Lexeme) -> Option<TagLexeme> {
        let (Token::Start(tag) | Token::End(tag)) = lexeme.token else { return None };
        let is_end = matches!(lexeme.token, Token::End(_));
        Some(TagLexeme { text: lexeme.text, tag, is_end, span: lexeme.span })
    }

    #[inline(always)]
    pub(crate) fn write(self, lexeme: &mut Lexeme) {
        (lexeme.text, lexeme.span) = (self.text, self.span);
        lexeme.token = if self.is_end { Token::End(self.tag) } else { Token::Start(self.tag) };
    }
}

impl Tokenizer<'_> {
    /// The next lexeme, if it is plain.
    #[inline(always)]
    pub(crate) fn read_plain(&mut self, meter: &mut Meter) -> Option<TagLexeme> {
        if self.state != State::Data {
            return None;
        }
        let (bytes, start) = (self.strings.source.as_bytes(), self.at);
        let open = scan::find(bytes, start, [b'<', b'&', b'\r', b'\0']);
        let (is_end, name_start) = match bytes.get(open..).and_then(<[u8]>::first_chunk) {
            Some([b'<', b'a'..=b'z', _]) => (false, open + 1),
            Some([b'<', b'/', b'a'..=b'z']) => (true, open + 2),
            _ => return None,
        };
        let name_end = scan::skip_plain(bytes, name_start);
        let word = *bytes[name_start..].first_chunk()?;
        let word = u64::from_le_bytes(word)
            & (u64::MAX >> (8 * 8usize.saturating_sub((name_end - name_start).max(1))));
        let tag = Tag::of_word(word, &bytes[name_start..name_end]);
        let mut tag =
            TagToken { name: Piece::verbatim(name_start, name_end), ..TagToken::implied(tag) };

        let first = self.attributes.len();
        let end = match bytes.get(name_end) {
            Some(b'>') => Some(name_end + 1),
            _ if is_end => None,
            _ => attributes(bytes, name_end, &mut tag, &mut self.attributes),
        };
        let (count, size) = (self.attributes.len() - first, tag.attribute_bytes as usize);
        let Some(end) =
            end.filter(|&end| end <= self.inspected && meter.allows_attributes(count, size))
        else {
            self.attributes.truncate(first);
            return None;
        };
        self.errors.clear();
        meter.count_attributes(count, size);
        meter.step(end - start + 1);
        self.at = end;
        let value = Piece::verbatim(start, open);
        let text = Text { span: value.extent, value, references: true };
        Some(TagLexeme { text, tag, is_end, span: ByteRange::new(open, end) })
    }
}

/// Reads from the end of a start tag's name through its `>`, and gives the offset after that.
#[inline(always)]
fn attributes(
    bytes: &[u8],
    mut at: usize,
    tag: &mut TagToken,
    list: &mut Vec<Attribute>,
) -> Option<usize> {
    let (first, mut names, mut size) = (list.len(), 0, 0);
    let end = loop {
        let after_last = at;
        while is_space(*bytes.get(at)?) {
            at += 1;
        }
        match bytes[at..] {
            [b'>', ..] => break at + 1,
            [b'/', b'>', ..] => {
                tag.self_closing = true;
                break at + 2;
            }
            _ => {}
        }
        let (start, name_end) = (at, scan::skip_plain(bytes, at));
        if start == after_last || name_end == start {
            return None;
        }
        let (name, bit) = (&bytes[start..name_end], name_bit(&bytes[start..name_end]));
        let may_repeat = |earlier: &[Attribute]| {
            earlier.len() > FEW_ATTRIBUTES
                || earlier.iter().any(|own| bytes[own.name.extent.range()] == *name)
        };
        if names & bit != 0 && may_repeat(&list[first..]) {
            return None;
        }
        names |= bit;
        let value = if let [b'=', b'"', ..] = bytes[name_end..] {
            let value_end = scan::find(bytes, name_end + 2, [b'"', b'&', b'\r', b'\0']);
            if bytes.get(value_end) != Some(&b'"') {
                return None;
            }
            at = value_end + 1;
            Piece::verbatim(name_end + 2, value_end)
        } else {
            // If the name goes on, or a value of another kind follows, the next round gives up.
            at = name_end;
            Piece::verbatim(at, at)
        };
        size += name.len() + value.len();
        list.push(Attribute {
            name: Piece::verbatim(start, name_end),
            value,
            span: ByteRange::new(start, at),
        });
    };
    (tag.attributes, tag.attribute_bytes) = (ByteRange::new(first, list.len()), size as u32);
    Some(end)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tree::limits::Budgets;

    #[test]
    fn it_reads_what_the_rules_read_or_gives_up() {
        let parts = [
            "",
            " a",
            " a=\"x\"",
            "\nb:c=\"\"",
            "A",
            " ",
            "/",
            "=",
            "\"",
            "'",
            ">",
            " d=\"&lt;\"",
            "\r",
            "é",
        ];
        let (mut plain, mut all) = (0, 0);
        for opening in ["t<p", "</div", "<blockquote", "&<x-y"] {
            for number in 0..parts.len().pow(4) {
                let chosen =
                    (0..4).map(|place| parts[number / parts.len().pow(place) % parts.len()]);
                let source = format!("{opening}{}>{:32}", chosen.collect::<String>(), "");
                let read = |is_plain: bool| {
                    let (mut tokenizer, mut lexeme) =
                        (Tokenizer::uninspecting(&source), Lexeme::default());
                    let meter = &mut Meter::start(&Budgets::default(), None);
                    let is_read = match is_plain {
                        true => {
                            tokenizer.read_plain(meter).map(|it| it.write(&mut lexeme)).is_some()
                        }
                        false => tokenizer.read_into(&mut lexeme, false, meter),
                    };
                    assert!(is_read || (tokenizer.at, tokenizer.attributes.len()) == (0, 0));
                    is_read
                        .then(|| format!("{:?}", (lexeme, tokenizer, meter.usage(), meter.spent())))
                };
                if let Some(quick) = read(true) {
                    assert_eq!(Some(quick), read(false));
                    plain += 1;
                }
                all += 1;
            }
        }
        assert!(20 * plain > all, "{plain} of {all}");
    }
}

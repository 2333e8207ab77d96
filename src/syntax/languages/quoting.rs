//! How each language writes text inside a quoted string, for captures that move into code.

use super::Syntax;

enum Quoting {
    /// A backslash escapes itself and the quote, and these marks, which begin a variable between
    /// double quotes.
    Backslash(&'static [&'static str]),
    /// A backslash escapes only the quote.
    QuoteOnly,
    /// Nothing can be escaped.
    Nothing,
}

impl Syntax {
    /// `text` as the inside of a string with this `quote`; `None` if it cannot be written there. With
    /// no `syntax` the string is one of JavaScript or CSS.
    pub(crate) fn in_string(syntax: Option<Syntax>, text: &str, quote: char) -> Option<String> {
        let quoting = match syntax {
            _ if quote == '`' => Quoting::Nothing,
            Some(Syntax::Erb) => Quoting::Backslash(&["#{", "#$", "#@"]),
            Some(Syntax::Php | Syntax::Blade) => Quoting::Backslash(&["$"]),
            Some(Syntax::Twig) => Quoting::Backslash(&["#{"]),
            Some(Syntax::Handlebars | Syntax::Ember) => Quoting::QuoteOnly,
            Some(Syntax::Liquid | Syntax::Custom(_)) => Quoting::Nothing,
            _ => Quoting::Backslash(&[]),
        };
        let escaped = |text: &str| text.replace(quote, &format!("\\{quote}"));
        match quoting {
            _ if text.contains(['\n', '\r']) => None,
            Quoting::Backslash(marks) => {
                let marks = marks.iter().filter(|_| quote == '"');
                let text = escaped(&text.replace('\\', "\\\\"));
                Some(marks.fold(text, |text, mark| text.replace(mark, &format!("\\{mark}"))))
            }
            Quoting::QuoteOnly => (!text.contains('\\')).then(|| escaped(text)),
            Quoting::Nothing => {
                let is_special =
                    quote == '`' && (text.contains(['\\', '$']) || text.contains("#{"));
                (!text.contains(quote) && !is_special).then(|| text.into())
            }
        }
    }
}

//! The number that a browser shows for each item of an `ol`.

use super::style;
use crate::syntax::Tag;
use crate::tree::Node;

/// The largest number that CommonMark reads as a list marker.
pub(crate) const MAX_NUMBER: u32 = 999_999_999;

/// What stands before an item of an `ol`.
pub(crate) enum Marker {
    Number(u32),
    /// What Markdown cannot count in, such as `iv.` or `-1.`. It becomes text after a bullet.
    Label(String),
}

#[derive(Clone, Copy)]
enum Numerals {
    Decimal,
    Letters { capital: bool },
    Roman { capital: bool },
}

/// Counts the items of one `ol`.
pub(crate) struct Numbering {
    next: i64,
    step: i64,
    numerals: Numerals,
}

impl Numbering {
    pub(crate) fn of(list: &Node) -> Numbering {
        let is_reversed = list.has_attribute("reversed");
        let items = || list.children().iter().filter(|child| child.tag() == Tag::Li).count();
        let first = || if is_reversed { items() as i64 } else { 1 };
        Numbering {
            next: integer(list, "start").unwrap_or_else(first),
            step: if is_reversed { -1 } else { 1 },
            numerals: numerals(list).unwrap_or(Numerals::Decimal),
        }
    }

    /// Counts `item`, and returns its number.
    pub(crate) fn number(&mut self, item: &Node) -> i64 {
        let value = integer(item, "value").unwrap_or(self.next);
        self.next = value + self.step;
        value
    }

    /// Counts `item`, and returns its marker in Markdown.
    pub(crate) fn count(&mut self, item: &Node) -> Marker {
        let value = self.number(item);
        let (label, capital) = match numerals(item).unwrap_or(self.numerals) {
            Numerals::Letters { capital } if value > 0 => (letters(value), capital),
            Numerals::Roman { capital } if (1..4000).contains(&value) => (roman(value), capital),
            _ if value < 0 => (value.to_string(), false),
            _ => return Marker::Number(value.min(MAX_NUMBER.into()) as u32),
        };
        Marker::Label(if capital { label.to_ascii_uppercase() } else { label } + ". ")
    }
}

/// The integer that the attribute called `name` starts with, cut to 32 bits.
pub(crate) fn integer(element: &Node, name: &str) -> Option<i64> {
    let value = element.attribute(name)?.trim_ascii_start();
    let unsigned = value.strip_prefix(['-', '+']).unwrap_or(value);
    let digits = unsigned.bytes().take_while(u8::is_ascii_digit).count();
    let size = (digits > 0).then(|| i64::from(unsigned[..digits].parse().unwrap_or(u32::MAX)))?;
    Some(if value.starts_with('-') { -size } else { size })
}

fn numerals(element: &Node) -> Option<Numerals> {
    let styled = ["list-style-type", "list-style"].map(|name| style::property(element, name));
    let names = styled.into_iter().flatten().flat_map(str::split_ascii_whitespace);
    names.chain(element.attribute("type")).find_map(|name| match name {
        "1" | "decimal" => Some(Numerals::Decimal),
        "a" | "lower-alpha" | "lower-latin" => Some(Numerals::Letters { capital: false }),
        "A" | "upper-alpha" | "upper-latin" => Some(Numerals::Letters { capital: true }),
        "i" | "lower-roman" => Some(Numerals::Roman { capital: false }),
        "I" | "upper-roman" => Some(Numerals::Roman { capital: true }),
        _ => None,
    })
}

/// `a` to `z`, then `aa`.
fn letters(mut value: i64) -> String {
    let mut letters = String::new();
    while value > 0 {
        letters.insert(0, char::from(b'a' + ((value - 1) % 26) as u8));
        value = (value - 1) / 26;
    }
    letters
}

fn roman(mut value: i64) -> String {
    #[rustfmt::skip]
    const NUMERALS: [(i64, &str); 13] = [
        (1000, "m"), (900, "cm"), (500, "d"), (400, "cd"), (100, "c"), (90, "xc"), (50, "l"),
        (40, "xl"), (10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i"),
    ];
    let mut roman = String::new();
    for (worth, numeral) in NUMERALS {
        roman += &numeral.repeat((value / worth) as usize);
        value %= worth;
    }
    roman
}

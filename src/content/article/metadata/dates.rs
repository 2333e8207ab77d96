//! Reading a calendar day out of the many ways in which pages write one.

use std::ops::Range;

/// A day that was found in some text.
pub(in crate::content::article) struct Day {
    /// Where it is written.
    pub(super) range: Range<usize>,
    /// As `2024-05-03`.
    pub(in crate::content::article) iso: String,
}

/// The names of the months in English, German, French, Spanish, Portuguese, Italian, Dutch, Polish
/// and Russian. Any start of a name that has three letters or more stands for it.
const MONTHS: [&str; 12] = [
    "january januar jänner janvier enero janeiro gennaio januari stycznia января",
    "february februar février febrero fevereiro febbraio februari lutego февраля",
    "march märz mars marzo março maart marca марта",
    "april avril abril aprile kwietnia апреля",
    "may mai mayo maio maggio mei maja мая",
    "june juni juin junio junho giugno czerwca июня",
    "july juli juillet julio julho luglio lipca июля",
    "august août agosto augustus sierpnia августа",
    "september septembre septiembre setembro settembre września сентября",
    "october oktober octobre octubre outubro ottobre października октября",
    "november novembre noviembre novembro listopada ноября",
    "december dezember décembre diciembre dezembro dicembre grudnia декабря",
];

/// Words that may stand between the parts of a date.
const FILLERS: &[&str] = &["st", "nd", "rd", "th", "of", "de", "del", "er", "年", "月", "년", "월"];

/// A run of digits or of letters, and its place.
struct DateWord<'t> {
    text: &'t str,
    range: Range<usize>,
}

/// The first day in `text`. `03/05/2024` is in March if the page's `language` is American English,
/// plain English or unknown, and else in May.
pub(in crate::content::article) fn find(text: &str, language: Option<&str>) -> Option<Day> {
    if text.bytes().filter(u8::is_ascii_digit).count() < 5 {
        return None;
    }
    let tokens = tokens(text);
    if let [only] = &tokens[..] {
        return from_digits(only.text).map(|iso| Day { range: only.range.clone(), iso });
    }
    let is_american =
        language.is_none_or(|tag| ["en", "en-us"].iter().any(|own| own.eq_ignore_ascii_case(tag)));
    let spelled = tokens.windows(3).find_map(|parts| {
        let [a, b, c] = parts else { return None };
        let (first_gap, second_gap) =
            (&text[a.range.end..b.range.start], &text[b.range.end..c.range.start]);
        let is_numeric =
            first_gap.trim() == second_gap.trim() && matches!(first_gap.trim(), "-" | "/" | ".");
        let iso = match (year(a), year(c)) {
            _ if first_gap.len() > 8 || second_gap.len() > 8 => None,
            (Some(year), _) if is_numeric || first_gap.contains(['年', '년']) => {
                iso(year, small(b).or_else(|| month(b.text))?, small(c)?)
            }
            (_, Some(year)) if small(a).is_none() => iso(year, month(a.text)?, small(b)?),
            (_, Some(year)) if small(b).is_none() => iso(year, month(b.text)?, small(a)?),
            (_, Some(year)) if is_numeric => {
                let (month_first, day_first) =
                    (iso(year, small(a)?, small(b)?), iso(year, small(b)?, small(a)?));
                if is_american && first_gap.trim() != "." {
                    month_first.or(day_first)
                } else {
                    day_first.or(month_first)
                }
            }
            _ => None,
        };
        let suffix = ["日", "일"].into_iter().find(|day| text[c.range.end..].starts_with(day));
        Some(Day { range: a.range.start..c.range.end + suffix.map_or(0, str::len), iso: iso? })
    });
    spelled.or_else(|| {
        // `20240503T1000`, and `Fri May 03 10:00:00 UTC 2024`.
        let (first, last) = (tokens.first()?, tokens.last()?);
        let compact =
            from_digits(first.text).filter(|_| first.text.len() == 8 && tokens[1].text == "T");
        let is_clock = tokens.len() > 6 && text[tokens[3].range.end..].starts_with(':');
        let iso = compact.or_else(|| {
            iso(year(last).filter(|_| is_clock)?, month(tokens[1].text)?, small(&tokens[2])?)
        })?;
        Some(Day { range: first.range.start..last.range.end, iso })
    })
}

fn tokens(text: &str) -> Vec<DateWord<'_>> {
    let class = |c: char| if c.is_ascii_digit() { 1 } else { 2 * u8::from(c.is_alphabetic()) };
    let mut tokens = Vec::new();
    let mut start = 0;
    while let Some(first) = text[start..].chars().next() {
        let end = text[start..]
            .find(|c| class(c) != class(first))
            .map_or(text.len(), |length| start + length);
        let token = DateWord { text: &text[start..end], range: start..end };
        if class(first) != 0
            && !FILLERS.iter().any(|filler| filler.eq_ignore_ascii_case(token.text))
        {
            tokens.push(token);
        }
        start = end;
    }
    tokens
}

fn year(token: &DateWord<'_>) -> Option<u32> {
    token.text.parse().ok().filter(|year| token.text.len() == 4 && (1000..3000).contains(year))
}

fn small(token: &DateWord<'_>) -> Option<u32> {
    token.text.parse().ok().filter(|_| token.text.len() <= 2)
}

pub(super) fn month(name: &str) -> Option<u32> {
    let word = name.to_lowercase();
    let is_named = |names: &&str| names.split(' ').any(|name| name.starts_with(&word));
    (word.chars().count() >= 3).then(|| MONTHS.iter().position(is_named))?.map(|at| at as u32 + 1)
}

fn days_in(year: u32, month: u32) -> u32 {
    let is_leap = year.is_multiple_of(4) && (!year.is_multiple_of(100) || year.is_multiple_of(400));
    match month {
        2 => 28 + u32::from(is_leap),
        4 | 6 | 9 | 11 => 30,
        1..=12 => 31,
        _ => 0,
    }
}

fn iso(year: u32, month: u32, day: u32) -> Option<String> {
    (1..=days_in(year, month)).contains(&day).then(|| format!("{year:04}-{month:02}-{day:02}"))
}

/// `20240503`, or a Unix time in seconds or milliseconds.
fn from_digits(digits: &str) -> Option<String> {
    let number = |range: Range<usize>| digits.get(range)?.parse::<u32>().ok();
    match digits.len() {
        8 | 14 => iso(
            number(0..4).filter(|year| (1900..2200).contains(year))?,
            number(4..6)?,
            number(6..8)?,
        ),
        10 | 13 => {
            let mut days = number(0..10)? / 86_400;
            let mut months = (1970..).flat_map(|year| (1..=12).map(move |month| (year, month)));
            let (year, month) = months.find(|&(year, month)| {
                days.checked_sub(days_in(year, month)).map(|left| days = left).is_none()
            })?;
            iso(year, month, days + 1)
        }
        _ => None,
    }
}

//! Writing conflicts as git's markers, for both the HTML merge and the line merge.
//!
//! Markers stand on lines of their own, so a conflict first grows to whole lines. Conflicts that
//! then share a line become one, and the lines that both sides begin or end with are moved out.

use super::{BASE, OURS, THEIRS};

/// How conflict markers are written. By default they are seven characters long, are labelled
/// `ours` and `theirs`, and do not show the base.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Markers {
    size: usize,
    labels: [String; 3],
    show_base: bool,
}

impl Default for Markers {
    fn default() -> Markers {
        Markers { size: 7, labels: ["base", "ours", "theirs"].map(String::from), show_base: false }
    }
}

impl Markers {
    /// How many characters a marker has, as git's `conflict-marker-size`; at least one.
    #[must_use]
    pub fn size(self, size: u16) -> Markers {
        Markers { size: size.max(1).into(), ..self }
    }

    /// The names to write after the markers. Only the first line of each is used.
    #[must_use]
    pub fn labels(self, base: &str, ours: &str, theirs: &str) -> Markers {
        let first_line = |label: &str| label.lines().next().unwrap_or_default().to_owned();
        Markers { labels: [base, ours, theirs].map(first_line), ..self }
    }

    /// Whether to show the base's lines too, as git's `zdiff3` style does.
    #[must_use]
    pub fn show_base(self, show_base: bool) -> Markers {
        Markers { show_base, ..self }
    }
}

/// The lines of `text`, each with its line end.
fn lines(text: &[u8]) -> Vec<&[u8]> {
    text.split_inclusive(|&byte| byte == b'\n').collect()
}

/// `text` with each of `conflicts`, an offset and the three versions, marked at its place.
pub(super) fn write(text: &[u8], conflicts: &[(usize, [&[u8]; 3])], style: &Markers) -> Vec<u8> {
    let mut samples = std::iter::once(text).chain(conflicts.iter().map(|(_, texts)| texts[OURS]));
    let first_line = samples.find_map(|sample| Some(&sample[..memchr::memchr(b'\n', sample)?]));
    let is_crlf = first_line.is_some_and(|line| line.ends_with(b"\r"));
    let mut writer =
        MarkerWriter { out: Vec::new(), style, end: if is_crlf { "\r\n" } else { "\n" } };

    let (mut rest, mut copied) = (conflicts.iter().peekable(), 0);
    while let Some(&&(first, _)) = rest.peek() {
        let line =
            memchr::memrchr(b'\n', &text[copied..first]).map_or(copied, |at| copied + at + 1);
        writer.out.extend(&text[copied..line]);
        copied = line;
        let mut sides: [Vec<u8>; 3] = Default::default();
        loop {
            let next = rest.peek().map_or(text.len(), |(at, _)| *at);
            let line_end = memchr::memchr(b'\n', &text[copied..next]).map(|at| copied + at + 1);
            let stop = line_end.unwrap_or(next);
            sides.iter_mut().for_each(|side| side.extend(&text[copied..stop]));
            copied = stop;
            let Some((_, texts)) = rest.next_if(|_| line_end.is_none()) else { break };
            sides.iter_mut().zip(texts).for_each(|(side, own)| side.extend(*own));
            if sides.iter().all(|side| side.last().is_none_or(|&last| last == b'\n')) {
                break;
            }
        }
        writer.conflict(sides.each_ref().map(|side| lines(side)));
    }
    writer.out.extend(&text[copied..]);
    writer.out
}

struct MarkerWriter<'a> {
    out: Vec<u8>,
    style: &'a Markers,
    /// The file's line end.
    end: &'static str,
}

impl MarkerWriter<'_> {
    fn conflict(&mut self, [base, ours, theirs]: [Vec<&[u8]>; 3]) {
        // Only the ends are moved out. Two conflicts made from one could be settled in a way that
        // keeps a start tag and drops its end tag.
        let differ = ours != theirs;
        let same = |(a, b): &(&&[u8], &&[u8])| a == b && differ;
        let head = ours.iter().zip(&theirs).take_while(same).count();
        let tail =
            ours[head..].iter().rev().zip(theirs[head..].iter().rev()).take_while(same).count();
        let (before, after) = (&ours[..head], &ours[ours.len() - tail..]);

        self.out.extend(before.concat());
        self.marker('<', Some(OURS));
        self.section(&ours[head..ours.len() - tail]);
        if self.style.show_base {
            let base = base.strip_prefix(before).unwrap_or(&base);
            self.marker('|', Some(BASE));
            self.section(base.strip_suffix(after).unwrap_or(base));
        }
        self.marker('=', None);
        self.section(&theirs[head..theirs.len() - tail]);
        self.marker('>', Some(THEIRS));
        self.out.extend(after.concat());
    }

    fn marker(&mut self, sign: char, version: Option<usize>) {
        let signs = sign.to_string().repeat(self.style.size);
        let label = version.map_or("", |version| &self.style.labels[version]);
        self.out.extend([format!("{signs} {label}").trim_end(), self.end].concat().bytes());
    }

    fn section(&mut self, lines: &[&[u8]]) {
        self.out.extend(lines.concat());
        if !self.out.ends_with(b"\n") {
            self.out.extend(self.end.bytes());
        }
    }
}

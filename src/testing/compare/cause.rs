//! The kinds of difference that a survey tells apart, each with its key and its sentence.
//!
//! Users store keys in their files of accepted groups, so the spelling of a key must not change.

/// Whether the new output has less of something than the old, or more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Direction {
    Dropped,
    Added,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Subject {
    /// Or a comment or a doctype, whose names begin with `#`.
    Element,
    Attribute,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Characters {
    Words,
    Digits,
    Punctuation,
    NonAscii,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum FileChange {
    Added,
    Removed,
    Changed,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Cause {
    /// An element or attribute that only one side has. It has a `family`, such as `data-*`, if it is
    /// the page's only one of that, so that one rule for the whole family may be behind it.
    Lone {
        direction: Direction,
        subject: Subject,
        name: String,
        family: Option<&'static str>,
    },
    Renamed(String, String),
    /// Content is in another order, or in another parent.
    Structure,
    AttributeOrder,
    Value {
        attribute: String,
        aspect: &'static str,
    },
    /// `attribute` is `None` for all but the two usual ones.
    Url {
        attribute: Option<&'static str>,
        part: &'static str,
    },
    /// The inside of something that is not prose.
    Code(&'static str),
    WhiteSpace,
    Capitals(Direction),
    Characters(Direction, Characters),
    /// The new text has this character, in place of another or of none.
    Symbol(char),
    /// The new text has these letters in place of others in a word.
    Replacement(String),
    WordsReplaced,
    /// `side` is `old`, `new`, `both`, or for a law, `transform`.
    Failure {
        side: &'static str,
        manner: String,
    },
    /// A law that is not about what its two pages hold is broken, in these words.
    Law(String),
    /// One output has markup of this kind that the parser drops or replaces.
    Unparsed(&'static str),
    File(FileChange),
    Other,
}

impl Direction {
    pub(super) fn of(old: usize, new: usize) -> Direction {
        if new < old { Direction::Dropped } else { Direction::Added }
    }

    fn word(self) -> &'static str {
        if self == Direction::Dropped { "dropped" } else { "added" }
    }
}

impl Subject {
    /// The open-ended set of names that `name` is one of, if any.
    pub(super) fn family_of(self, name: &str) -> Option<&'static str> {
        match self {
            Subject::Element => (name.contains('-') && !name.starts_with('#')).then_some("*-*"),
            Subject::Attribute => ["data-*", "aria-*", "on*"]
                .into_iter()
                .find(|family| name.starts_with(family.trim_end_matches('*'))),
        }
    }
}

impl Cause {
    /// The change to the code of the item called `name`.
    pub(super) fn code(name: &str) -> Cause {
        Cause::Code(match name {
            "#comment" | "#processing-instruction" => "comment",
            "#doctype" => "doctype",
            "style" => "style",
            _ => "script",
        })
    }

    /// A failure with `message`. Only its first words are kept, since the rest tends to be about
    /// the page: `KeyError: 'href'` and `KeyError: 'src'` are one cause.
    pub(crate) fn failure(side: &'static str, message: &str) -> Cause {
        let end = message.find(|c: char| !c.is_alphabetic() && !matches!(c, ' ' | '_' | '-'));
        let words: Vec<_> =
            message[..end.unwrap_or(message.len())].split_whitespace().take(5).collect();
        Cause::Failure { side, manner: words.join(" ") }
    }

    /// The cause that this one is a case of, if a survey turns out to have that one too.
    pub(crate) fn wider(&self) -> Option<Cause> {
        let &Cause::Lone { direction, subject, family, .. } = self else { return None };
        Some(Cause::Lone { direction, subject, name: family?.into(), family: None })
    }

    /// One line of printable ASCII.
    pub(crate) fn key(&self) -> String {
        let escape = |c: char| match c {
            ' '..='~' => c.to_string(),
            _ => c.escape_unicode().to_string(),
        };
        self.describe().0.trim_end().chars().map(escape).collect()
    }

    pub(super) fn summary(&self) -> String {
        crate::html::report::printable(&self.describe().1)
    }

    fn describe(&self) -> (String, String) {
        let fixed = |key: &str, summary: &str| (key.to_owned(), summary.to_owned());
        match self {
            Cause::Lone { direction, subject, name, .. } => {
                let how = direction.word();
                match (subject, name.strip_prefix('#')) {
                    (Subject::Attribute, _) => (
                        format!("attribute-{how} {name}"),
                        format!("the attribute {name} is {how}"),
                    ),
                    (_, Some(kind)) => (format!("{kind}-{how}"), format!("a {kind} is {how}")),
                    _ if name == "*-*" => {
                        (format!("element-{how} {name}"), format!("custom elements are {how}"))
                    }
                    _ => (format!("element-{how} {name}"), format!("<{name}> is {how}")),
                }
            }
            Cause::Renamed(old, new) => {
                (format!("element-renamed {old} {new}"), format!("<{old}> becomes <{new}>"))
            }
            Cause::Structure => fixed("structure", "content moves, or is nested differently"),
            Cause::AttributeOrder => fixed("attribute-order", "attributes are in another order"),
            Cause::Value { attribute, aspect: "" } => {
                (format!("value {attribute}"), format!("the value of {attribute} changes"))
            }
            Cause::Value { attribute, aspect } => (
                format!("value {attribute} {aspect}"),
                format!("the value of {attribute} changes: {aspect}"),
            ),
            Cause::Url { attribute, part } => (
                format!("url-{part} {}", attribute.unwrap_or("other")),
                format!(
                    "a URL in {} changes in its {part}",
                    attribute.unwrap_or("another attribute")
                ),
            ),
            Cause::Code("script") => {
                fixed("inside script", "the text of a script or its like changes")
            }
            Cause::Code(kind) => {
                (format!("inside {kind}"), format!("the text of a {kind} changes"))
            }
            Cause::WhiteSpace => fixed("white-space", "white space changes"),
            Cause::Capitals(Direction::Added) => fixed("upper-case", "letters become capitals"),
            Cause::Capitals(Direction::Dropped) => {
                fixed("lower-case", "capitals become small letters")
            }
            Cause::Characters(direction, characters) => {
                let (key, noun) = match characters {
                    Characters::Words => ("words", "words or letters"),
                    Characters::Digits => ("digits", "digits"),
                    Characters::Punctuation => ("punctuation", "marks of punctuation"),
                    Characters::NonAscii => ("non-ascii", "characters outside ASCII"),
                };
                let how = direction.word();
                (format!("text-{how} {key}"), format!("{noun} are {how}"))
            }
            Cause::Symbol(c) => (
                format!("text-gains U+{:04X}", u32::from(*c)),
                format!("{c:?} is added, or replaces another character"),
            ),
            Cause::Replacement(letters) => {
                (format!("text-replaced {letters}"), format!("a word changes to have {letters:?}"))
            }
            Cause::WordsReplaced => fixed("text-replaced", "words are replaced"),
            Cause::Failure { side, manner } => {
                let who = match *side {
                    "both" => "both transforms fail".into(),
                    "transform" => "the transform fails".into(),
                    side => format!("the {side} transform fails"),
                };
                let colon = if manner.is_empty() { "" } else { ": " };
                (format!("{side}-fails {manner}"), format!("{who}{colon}{manner}"))
            }
            Cause::Law(headline) => fixed("law", headline),
            Cause::Unparsed(kind) => {
                let what = match *kind {
                    "unfinished" => "an unfinished tag or comment at the end",
                    "character" => "a character that the parser drops or replaces",
                    "encoding" => "a character in UTF-8 that the page does not declare",
                    "attribute" => "a repeated attribute",
                    _ => "a tag that the parser drops",
                };
                (format!("unparsed {kind}"), format!("only one side has {what}"))
            }
            Cause::File(FileChange::Added) => fixed("file-added", "a file is added"),
            Cause::File(FileChange::Removed) => fixed("file-removed", "a file is removed"),
            Cause::File(FileChange::Changed) => fixed("file-changed", "a file has other bytes"),
            Cause::Other => fixed("other", "the outputs differ in another way"),
        }
    }
}

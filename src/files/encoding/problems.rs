//! What [`Decoded`](super::Decoded) has to tell its user. The messages give the cause, and each
//! front end adds the name of its own option as the remedy.

use std::fmt;

use super::Evidence;

impl Evidence {
    /// A clause that follows the name of the encoding.
    fn clause(self) -> &'static str {
        match self {
            Evidence::ByteOrderMark => "which the byte order mark announces",
            Evidence::Given => "which was asked for",
            Evidence::ValidUtf8 => "which its bytes are valid as",
            Evidence::Transport => "which the Content-Type header declares",
            Evidence::Meta => "which the meta tag declares",
            Evidence::XmlDeclaration => "which the XML declaration names",
            Evidence::Guess => "the likeliest encoding",
        }
    }
}

/// A reason to think that a page was read in the wrong encoding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Doubt {
    /// Some bytes became U+FFFD, so the page cannot be written back.
    #[non_exhaustive]
    Malformed {
        /// What the page was read as.
        encoding: &'static str,
        /// Why it was.
        evidence: Evidence,
        /// Where the first such byte is in the file.
        offset: usize,
    },
    /// Nothing is declared, and the bytes are not valid UTF-8.
    #[non_exhaustive]
    Guessed {
        /// What the page was read as.
        encoding: &'static str,
        /// Where the first byte that ruled out UTF-8 is.
        offset: usize,
        /// That byte.
        byte: u8,
    },
}

impl fmt::Display for Doubt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Doubt::Malformed { encoding, evidence, offset } => {
                let clause = evidence.clause();
                write!(f, "the bytes at offset {offset} are not valid {encoding}, {clause}")
            }
            Doubt::Guessed { encoding, offset, byte } => write!(
                f,
                "read as {encoding}, which is a guess: no encoding is declared, and the byte \
                 0x{byte:02X} at offset {offset} rules out UTF-8"
            ),
        }
    }
}

/// Why an encoding cannot be used, or a text cannot be stored in it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum EncodingError {
    /// The label names no encoding.
    #[error("not a known encoding label, such as utf-8, windows-1252 or shift_jis")]
    UnknownLabel,
    /// The original has bytes that became U+FFFD, which storing the text would lose.
    #[error("{0}")]
    Malformed(Doubt),
    /// Encoding the original's text again would not give its bytes.
    #[error(
        "its bytes cannot be kept: {0} has several spellings for some of its characters; \
         convert it to UTF-8 first"
    )]
    AmbiguousBytes(&'static str),
    /// A character that this encoding lacks stands where a reference cannot, as in a script.
    #[error("the result has a character that {0} cannot hold in that place")]
    Unencodable(&'static str),
    /// The page is in this legacy encoding, and the new text no longer says so.
    #[error(
        "the result would no longer declare its encoding, {0}, in its first 16 KiB, so it could \
         be misread; keep the declaration, or change it to utf-8"
    )]
    DeclarationLost(&'static str),
    /// The bytes in this legacy encoding would happen to be valid UTF-8, and be read as that.
    #[error("in {0} the result would be taken for UTF-8; convert the page to UTF-8 first")]
    ReadsAsUtf8(&'static str),
    /// The new text declares this encoding, and would not be read back in it.
    #[error(
        "the result declares the encoding {0}, but cannot be stored so that every reader takes it \
         as that; make its meta tag and any XML declaration agree on one, such as utf-8"
    )]
    UnusableDeclaration(&'static str),
}

//! Tokens without a tree.

use std::io::Read;

use serde::Serialize;

use super::encoding::{Encoding, Intake, read_chunks};
use super::meter::Meter;
use super::options::Call;
use super::tokenizer::{self, Lexeme, Piece, Tokenizer};
use super::{InputKind, ParseMetadata, ParseOptions};
use crate::tree::limits::StandardError;

/// A token of [`tokenize_byte_stream_eager`]. Names are in lower case and references are decoded.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
#[non_exhaustive]
pub enum Token {
    /// `<name …>`.
    StartTag {
        /// The element's name.
        name: String,
        /// The attributes in order. Of those with one name, only the first is here.
        attributes: Vec<TokenAttribute>,
        /// Whether the tag ends in `/>`.
        self_closing: bool,
    },
    /// `</name>`.
    EndTag {
        /// The element's name.
        name: String,
    },
    /// A run of text: one LF, one NUL, a stretch of other whitespace, or a stretch of anything else.
    Chars {
        /// The characters.
        value: String,
    },
    /// `<!--value-->`, or markup that is read as a comment.
    Comment {
        /// Its text.
        value: String,
    },
    /// `<?target data?>`.
    ProcessingInstruction {
        /// The name after `<?`.
        target: String,
        /// The rest.
        data: String,
    },
    /// `<!DOCTYPE …>`.
    Doctype {
        /// The declared name.
        name: Option<String>,
        /// The public identifier.
        public_id: Option<String>,
        /// The system identifier.
        system_id: Option<String>,
        /// Whether the doctype is so malformed that it forces quirks mode.
        force_quirks: bool,
    },
    /// The end of input, which is always the last token.
    Eof,
}

/// An attribute of a [`Token::StartTag`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct TokenAttribute {
    /// Its name.
    pub name: String,
    /// Its value, which is empty if none was given.
    pub value: String,
}

/// The result of [`tokenize_byte_stream_eager`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Tokenization {
    /// Every token, in order.
    pub tokens: Vec<Token>,
    /// The encoding, and what was used.
    pub metadata: ParseMetadata<TokenizationUsage>,
}

/// The part of [`ResourceUsage`](super::ResourceUsage) that applies without a tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct TokenizationUsage {
    /// Bytes of input, with any byte order mark.
    pub input_bytes: usize,
    /// Bytes of the decoded input.
    pub decoded_utf8_bytes: usize,
    /// UTF-16 code units of the decoded input.
    pub decoded_code_units: usize,
    /// Units of work, if there was a limit on them.
    pub steps: Option<u64>,
    /// The tokenizer's diagnostics.
    pub parse_errors: usize,
    /// Attributes in all tags, duplicates included.
    pub attributes: usize,
    /// Bytes of their decoded names and values.
    pub attribute_utf8_bytes: usize,
    /// How much of the stream it took to settle the encoding.
    pub encoding_prescan_bytes: usize,
}

/// Decodes a stream as [`parse_stream`](crate::standard::parse_stream) does, and lists its tokens.
///
/// No tree is built, so nothing changes the tokenizer's state: tags inside `script` or `title`
/// come out as tags. Only the encodings, the signal, and the budgets that need no tree apply.
///
/// ```
/// use coppice_html::standard::{self, ParseOptions, Token};
///
/// let tokens = standard::tokenize_byte_stream_eager(&b"&lt;</P>"[..], &ParseOptions::default())?.tokens;
/// assert_eq!(tokens, [Token::Chars { value: "<".into() }, Token::EndTag { name: "p".into() }, Token::Eof]);
/// # Ok::<(), standard::StandardError>(())
/// ```
///
/// # Errors
///
/// If an option does not apply, a budget is exceeded, the signal fires, or `reader` fails.
pub fn tokenize_byte_stream_eager(
    reader: impl Read,
    options: &ParseOptions,
) -> Result<Tokenization, StandardError> {
    options.check(Call::Tokens)?;
    let mut meter = Meter::start(&options.budgets, options.signal.as_ref());
    meter.status()?;
    let (mut intake, mut tokenizer, mut tokens) =
        (Intake::new(options), Tokenizer::default(), Vec::new());
    let mut push = |chunk: &[u8], last: bool| {
        let encoding = intake.push(chunk, last, tokenizer.strings.source.to_mut(), &mut meter)?;
        tokenizer.ended = last;
        while tokens.last() != Some(&Token::Eof)
            && !meter.has_failed()
            && let Some(lexeme) = tokenizer.next(false, &mut meter)
        {
            meter.count_errors(tokenizer.errors.len());
            push_tokens(lexeme, &tokenizer, &mut tokens);
        }
        meter.status_now().map(|()| encoding)
    };
    read_chunks(reader, |chunk| push(chunk, false).map(drop))?;
    let encoding = push(&[], true)?.unwrap_or(Encoding::ALREADY_DECODED);

    let all = meter.usage();
    let usage = TokenizationUsage {
        input_bytes: all.input_bytes,
        decoded_utf8_bytes: all.decoded_utf8_bytes,
        decoded_code_units: tokenizer.strings.source.encode_utf16().count(),
        steps: all.steps,
        parse_errors: all.parse_errors,
        attributes: all.attributes,
        attribute_utf8_bytes: all.attribute_utf8_bytes,
        encoding_prescan_bytes: all.encoding_prescan_bytes,
    };
    Ok(Tokenization {
        tokens,
        metadata: ParseMetadata::new(InputKind::Stream, all.input_bytes, encoding, usage),
    })
}

pub(super) fn push_tokens(mut lexeme: Lexeme, tokenizer: &Tokenizer<'_>, tokens: &mut Vec<Token>) {
    let strings = &tokenizer.strings;
    let string = |piece: Piece| strings.get(piece).to_owned();
    tokens.extend(
        std::iter::from_fn(|| lexeme.text.next_run(strings))
            .map(|run| Token::Chars { value: string(run.value) }),
    );
    tokens.push(match lexeme.token {
        tokenizer::Token::Start(tag) => {
            let attribute = |own: &tokenizer::Attribute| TokenAttribute {
                name: string(own.name),
                value: string(own.value),
            };
            let attributes = tokenizer.attributes_of(&tag).iter().map(attribute).collect();
            Token::StartTag {
                name: tag.name(strings).into(),
                attributes,
                self_closing: tag.self_closing,
            }
        }
        tokenizer::Token::End(tag) => Token::EndTag { name: tag.name(strings).into() },
        tokenizer::Token::Null => Token::Chars { value: "\0".into() },
        tokenizer::Token::Comment(value) => Token::Comment { value: string(value) },
        tokenizer::Token::Instruction { target, data } => {
            Token::ProcessingInstruction { target: string(target), data: string(data) }
        }
        tokenizer::Token::Doctype(doctype) => Token::Doctype {
            name: doctype.name.map(string),
            public_id: doctype.public_id.map(string),
            system_id: doctype.system_id.map(string),
            force_quirks: doctype.force_quirks,
        },
        tokenizer::Token::Eof => Token::Eof,
        _ => return,
    });
}

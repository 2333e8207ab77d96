//! Doctypes: <https://html.spec.whatwg.org/multipage/parsing.html#doctype-state>.

use super::{Doctype, Piece, Scanner, Token};
use crate::provenance::ParseErrorId::{self, *};
use crate::syntax::is_space;

/// The errors by which the states of the public and the system identifier differ.
struct IdentifierErrors {
    no_space: ParseErrorId,
    missing: ParseErrorId,
    no_quote: ParseErrorId,
    abrupt: ParseErrorId,
}

const PUBLIC: IdentifierErrors = IdentifierErrors {
    no_space: MissingWhitespaceAfterDoctypePublicKeyword,
    missing: MissingDoctypePublicIdentifier,
    no_quote: MissingQuoteBeforeDoctypePublicIdentifier,
    abrupt: AbruptDoctypePublicIdentifier,
};

const SYSTEM: IdentifierErrors = IdentifierErrors {
    no_space: MissingWhitespaceAfterDoctypeSystemKeyword,
    missing: MissingDoctypeSystemIdentifier,
    no_quote: MissingQuoteBeforeDoctypeSystemIdentifier,
    abrupt: AbruptDoctypeSystemIdentifier,
};

const SYSTEM_AFTER_PUBLIC: IdentifierErrors = IdentifierErrors {
    no_space: MissingWhitespaceBetweenDoctypePublicAndSystemIdentifiers,
    ..SYSTEM
};

impl Scanner<'_> {
    pub(super) fn doctype(&mut self) -> Token {
        let mut doctype = Doctype::default();
        if let Err(id) = self.doctype_parts(&mut doctype) {
            self.error(if self.peek().is_some() { id } else { EofInDoctype });
            doctype.force_quirks = true;
        }
        // The bogus doctype state: whatever is left is ignored.
        while let Some(byte) = self.peek() {
            if byte == b'\0' {
                self.error(UnexpectedNullCharacter);
            }
            self.at += 1;
            if byte == b'>' {
                break;
            }
        }
        Token::Doctype(doctype)
    }

    /// Reads up to the `>`, or up to the character whose error forces quirks mode.
    fn doctype_parts(&mut self, doctype: &mut Doctype) -> Result<(), ParseErrorId> {
        if self.peek().is_some_and(|byte| byte != b'>' && !is_space(byte)) {
            self.error(MissingWhitespaceBeforeDoctypeName);
        }
        self.skip_space();
        if matches!(self.peek(), Some(b'>') | None) {
            return Err(MissingDoctypeName);
        }
        let mut spelling = self.begin();
        while let Some(byte) = self.peek().filter(|&byte| byte != b'>' && !is_space(byte)) {
            self.name_byte(&mut spelling, byte);
        }
        doctype.name = Some(self.finish(spelling, self.at));

        if self.only_space_is_left() {
            return Ok(());
        }
        self.skip_space();
        if self.eat_keyword("public") {
            self.identifier(&mut doctype.public_id, &PUBLIC)?;
            if self.only_space_is_left() {
                return Ok(());
            }
            self.identifier(&mut doctype.system_id, &SYSTEM_AFTER_PUBLIC)?;
        } else if self.eat_keyword("system") {
            self.identifier(&mut doctype.system_id, &SYSTEM)?;
        } else {
            return Err(InvalidCharacterSequenceAfterDoctypeName);
        }
        self.skip_space();
        match self.peek() {
            Some(b'>') => {}
            Some(_) => self.error(UnexpectedCharacterAfterDoctypeSystemIdentifier),
            None => return Err(EofInDoctype),
        }
        Ok(())
    }

    fn only_space_is_left(&self) -> bool {
        self.bytes[self.at..].trim_ascii_start().starts_with(b">")
    }

    fn identifier(
        &mut self,
        slot: &mut Option<Piece>,
        errors: &IdentifierErrors,
    ) -> Result<(), ParseErrorId> {
        if matches!(self.peek(), Some(b'"' | b'\'')) {
            self.error(errors.no_space);
        }
        self.skip_space();
        let quote = match self.peek() {
            Some(quote @ (b'"' | b'\'')) => quote,
            Some(b'>') => return Err(errors.missing),
            _ => return Err(errors.no_quote),
        };
        self.at += 1;
        let mut spelling = self.begin();
        while let Some(byte) = self.peek().filter(|&byte| byte != quote && byte != b'>') {
            match byte {
                b'\r' | b'\0' => self.decode(&mut spelling, false),
                _ => self.at += 1,
            }
        }
        *slot = Some(self.finish(spelling, self.at));
        if self.peek() != Some(quote) {
            return Err(errors.abrupt);
        }
        self.at += 1;
        Ok(())
    }
}

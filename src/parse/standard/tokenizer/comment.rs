//! Comments, processing instructions, and the other things that `<!` can open.

use super::text::Spelling;
use super::{Piece, Scanner, State, Token};
use crate::provenance::ParseErrorId;
use crate::syntax::{is_space, scan};

impl Scanner<'_> {
    /// <https://html.spec.whatwg.org/multipage/parsing.html#markup-declaration-open-state>
    pub(super) fn markup_declaration(&mut self, foreign: bool) -> Token {
        const CDATA: &[u8] = b"[CDATA[";
        if self.eat_keyword("--") {
            return self.comment();
        }
        if self.eat_keyword("doctype") {
            return self.doctype();
        }
        if !self.bytes[self.at..].starts_with(CDATA) {
            self.error(ParseErrorId::IncorrectlyOpenedComment);
        } else if foreign {
            self.at += CDATA.len();
            self.state = State::CdataSection;
            return Token::Gap;
        } else {
            self.error_at(ParseErrorId::CdataInHtmlContent, self.at + CDATA.len() - 1);
        }
        self.bogus_comment()
    }

    /// <https://html.spec.whatwg.org/multipage/parsing.html#comment-start-state>
    fn comment(&mut self) -> Token {
        let start = self.at;
        let mut spelling = self.begin();
        let closer = loop {
            self.at = scan::find(self.bytes, self.at, [b'>', b'<', b'\r', b'\0']);
            match (&self.bytes[start..self.at], &self.bytes[self.at..]) {
                ([.., b'-', b'-'], [b'>', ..]) => break "--".len(),
                ([.., b'-', b'-', b'!'], [b'>', ..]) => {
                    self.error(ParseErrorId::IncorrectlyClosedComment);
                    break "--!".len();
                }
                (data @ ([] | [b'-']), [b'>', ..]) => {
                    self.error(ParseErrorId::AbruptClosingOfEmptyComment);
                    break data.len();
                }
                (data, []) => {
                    self.error(ParseErrorId::EofInComment);
                    let begun =
                        ["--!", "--", "-"].into_iter().find(|end| data.ends_with(end.as_bytes()));
                    break begun.map_or(0, str::len);
                }
                (_, [b'<', b'!', b'-', b'-', next, ..]) if *next != b'>' => {
                    self.at += "<!--".len();
                    self.error(ParseErrorId::NestedComment);
                }
                (_, [b'<' | b'>', ..]) => self.at += 1,
                _ => self.decode(&mut spelling, false),
            }
        };
        self.close_comment(spelling, self.at - closer)
    }

    /// <https://html.spec.whatwg.org/multipage/parsing.html#bogus-comment-state>
    pub(super) fn bogus_comment(&mut self) -> Token {
        let mut spelling = self.begin();
        loop {
            self.at = scan::find(self.bytes, self.at, [b'>', b'\r', b'\0']);
            match self.peek() {
                Some(b'>') | None => return self.close_comment(spelling, self.at),
                Some(_) => self.decode(&mut spelling, false),
            }
        }
    }

    fn close_comment(&mut self, spelling: Spelling, end: usize) -> Token {
        self.at = self.bytes.len().min(self.at + 1);
        Token::Comment(self.finish(spelling, end))
    }

    /// <https://html.spec.whatwg.org/multipage/parsing.html#processing-instruction-open-state>
    pub(super) fn processing_instruction(&mut self) -> Token {
        let start = self.at;
        if self.peek().is_some_and(|byte| byte.is_ascii_alphabetic() || byte == b'_') {
            let in_target =
                |byte: &&u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_');
            self.at += self.bytes[start..].iter().take_while(in_target).count();
        }
        let target = &self.source[start..self.at];
        let refusal = match self.peek() {
            None => return self.unfinished_instruction(),
            Some(_) if target.is_empty() => {
                ParseErrorId::InvalidFirstCharacterOfProcessingInstructionTarget
            }
            Some(next) if !is_space(next) && next != b'?' && next != b'>' => {
                ParseErrorId::InvalidProcessingInstructionTarget
            }
            Some(_)
                if ["xml", "xml-stylesheet"]
                    .iter()
                    .any(|name| target.eq_ignore_ascii_case(name)) =>
            {
                ParseErrorId::DisallowedProcessingInstructionTarget
            }
            Some(_) => return self.instruction_data(Piece::verbatim(start, self.at)),
        };
        self.error(refusal);
        self.at = start - "?".len();
        self.bogus_comment()
    }

    fn instruction_data(&mut self, target: Piece) -> Token {
        self.skip_space();
        let start = self.at;
        let mut spelling = self.begin();
        loop {
            self.at = scan::find(self.bytes, self.at, [b'>', b'\r']);
            match self.peek() {
                Some(b'>') => break,
                Some(_) => self.decode(&mut spelling, false),
                None => return self.unfinished_instruction(),
            }
        }
        let end = self.at - usize::from(self.bytes[start..self.at].ends_with(b"?"));
        self.at += 1;
        Token::Instruction { target, data: self.finish(spelling, end) }
    }

    fn unfinished_instruction(&mut self) -> Token {
        self.error(ParseErrorId::EofInProcessingInstruction);
        Token::Eof
    }
}

//! What a diagnostic means, in words for the person who wrote the page.

use super::printable;
use crate::Html;
use crate::provenance::{Diagnostic, InsertionMode, ParseErrorId, TokenKind};
use crate::syntax::vocabulary::is_void_element;

impl Html {
    /// The [diagnostics](Html::diagnostics) that the page's author should act on. A partial, which
    /// has no `html`, `head` or `body` tag, is not told that it lacks a doctype.
    ///
    /// ```
    /// let page = coppice_html::Html::parse_standard("<p>Tea</span>")?;
    /// let found: Vec<_> = page.diagnostics_for_author().iter().map(|it| it.sentence()).collect();
    /// assert_eq!(found, ["</span> closes nothing"]);
    /// # Ok::<(), coppice_html::standard::StandardError>(())
    /// ```
    pub fn diagnostics_for_author(&self) -> Vec<Diagnostic> {
        let is_partial = !self.has_outer_tag();
        let lacks_doctype = |it: &Diagnostic| {
            it.insertion_mode() == Some(InsertionMode::Initial)
                && it.token_kind() != Some(TokenKind::Doctype)
        };
        self.diagnostics().iter().filter(|it| !(is_partial && lacks_doctype(it))).cloned().collect()
    }

    /// Whether the source has a tag for `html`, `head` or `body`, and so is a whole page.
    pub(crate) fn has_outer_tag(&self) -> bool {
        let roots = self.document().children().iter().filter(|node| node.has_name("html"));
        let mut outer = roots.flat_map(|root| root.children().iter().chain([root]));
        outer.any(|node| self.start_tag_span(node).is_some())
    }
}

impl Diagnostic {
    /// What is wrong, as a plain sentence that is safe to show on a terminal. Its wording may change
    /// between releases, so programs should go by the [id](Diagnostic::id).
    pub fn sentence(&self) -> String {
        match self.insertion_mode().zip(self.token_kind()) {
            Some((mode, kind)) => self.about_token(mode, kind),
            None => about_spelling(self.id()).into(),
        }
    }

    fn about_token(&self, mode: InsertionMode, kind: TokenKind) -> String {
        use InsertionMode::*;
        use TokenKind::*;
        let name = printable(self.tag_name().unwrap_or_default());
        let token = match kind {
            StartTag => format!("<{name}>"),
            EndTag => format!("</{name}>"),
            Character => "this text".into(),
            Doctype => "the doctype".into(),
            _ => "this".into(),
        };
        let open = self.unclosed_elements().first().map(|element| printable(element.name()));
        let is_table_part = matches!(
            &*name,
            "caption" | "col" | "colgroup" | "tbody" | "td" | "tfoot" | "th" | "thead" | "tr"
        );
        match (mode, kind, open) {
            (Initial, Doctype, _) => "the doctype is out of date; write <!DOCTYPE html>".into(),
            (Initial, ..) => "the page does not begin with <!DOCTYPE html>".into(),
            (_, Doctype, _) => "a doctype counts only at the very start of the page".into(),
            (_, Eof, Some(open)) => format!("<{open}> is never closed"),
            (_, Eof, None) => "the page ends inside an element that is never closed".into(),
            (AfterBody | AfterAfterBody | AfterFrameset | AfterAfterFrameset, ..) => {
                format!("{token} comes after the end of the page")
            }
            (_, _, Some(open)) => format!("{token} comes while <{open}> is still open"),
            (_, EndTag, _) if is_void_element(&name) => format!("<{name}> takes no end tag"),
            (InTable | InTableText | InTableBody | InRow, StartTag | Character, _)
                if !is_table_part && name != "table" =>
            {
                format!("{token} is in a table, but not in a cell")
            }
            (_, EndTag, _) if self.closes_element => format!("{token} overlaps another element"),
            (_, EndTag, _) => format!("{token} closes nothing"),
            (InTableBody, StartTag, _) if is_table_part => format!("{token} is not in a <tr>"),
            (InBody, StartTag, _) if is_table_part => {
                format!("{token} is not in a table, so it is ignored")
            }
            (InBody, StartTag, _) if matches!(&*name, "html" | "head" | "body") => {
                format!("{token} comes after the page's content has begun")
            }
            (InBody, StartTag, _) if matches!(&*name, "a" | "button" | "form" | "nobr") => {
                format!("{token} cannot be inside another {token}")
            }
            (AfterHead, StartTag, _) => format!("{token} comes after </head>"),
            _ => format!("{token} is not allowed here"),
        }
    }
}

fn about_spelling(id: ParseErrorId) -> &'static str {
    use ParseErrorId::*;
    match id {
        AbruptClosingOfEmptyComment => "this comment ends as it begins; an empty one is <!---->",
        AbruptDoctypePublicIdentifier | AbruptDoctypeSystemIdentifier => {
            "the doctype ends inside a quote"
        }
        AbsenceOfDigitsInNumericCharacterReference => {
            "&# has no number after it; write &amp;# for the text"
        }
        CdataInHtmlContent => "<![CDATA[ works only in SVG and MathML, and is a comment here",
        CharacterReferenceOutsideUnicodeRange
        | NoncharacterCharacterReference
        | NullCharacterReference
        | SurrogateCharacterReference => "the number in this reference is not that of a character",
        ControlCharacterInInputStream => "there is an invisible control character here",
        ControlCharacterReference => "this reference stands for a control character",
        DisallowedProcessingInstructionTarget => {
            "this <? instruction is for XML, and is a comment in HTML"
        }
        DuplicateAttribute => "this attribute is given twice, and only the first counts",
        EndTagWithAttributes => "an end tag cannot have attributes",
        EndTagWithTrailingSolidus => "an end tag cannot end in />",
        EofBeforeTagName => "the page ends just after a <",
        EofInCdata => "<![CDATA[ is never closed with ]]>",
        EofInComment => "a comment is never closed with -->",
        EofInDoctype => "the doctype is never closed with >",
        EofInProcessingInstruction => "a <? instruction is never closed",
        EofInScriptHtmlCommentLikeText => {
            "a <!-- in a script is never closed, so the script does not end"
        }
        EofInTag => "the page ends inside a tag; a > or a closing quote is missing",
        IncorrectlyClosedComment => "a comment ends with -->, not --!>",
        IncorrectlyOpenedComment => "a comment begins with <!--, not <!",
        InvalidCharacterSequenceAfterDoctypeName
        | MissingDoctypeName
        | MissingDoctypePublicIdentifier
        | MissingDoctypeSystemIdentifier
        | MissingQuoteBeforeDoctypePublicIdentifier
        | MissingQuoteBeforeDoctypeSystemIdentifier
        | UnexpectedCharacterAfterDoctypeSystemIdentifier => {
            "the doctype is misspelled; write <!DOCTYPE html>"
        }
        InvalidFirstCharacterOfProcessingInstructionTarget | InvalidProcessingInstructionTarget => {
            "<? is not followed by a valid name, so this is a comment"
        }
        InvalidFirstCharacterOfTagName => "this < begins no tag; write &lt; for the sign",
        MissingAttributeValue => "this attribute has an = but no value",
        MissingEndTagName => "</> names no element, so it is ignored",
        MissingSemicolonAfterCharacterReference => {
            "this reference lacks its ; or the & should be &amp;"
        }
        MissingWhitespaceAfterDoctypePublicKeyword
        | MissingWhitespaceAfterDoctypeSystemKeyword
        | MissingWhitespaceBeforeDoctypeName
        | MissingWhitespaceBetweenDoctypePublicAndSystemIdentifiers => {
            "a space is missing in the doctype"
        }
        MissingWhitespaceBetweenAttributes => "a space is missing before this attribute",
        NestedComment => "comments do not nest, so the first --> ends both",
        NonVoidHtmlElementStartTagWithTrailingSolidus => {
            "/> does not close this element; write its end tag"
        }
        NoncharacterInInputStream | SurrogateInInputStream => {
            "there is a code here that is not a character"
        }
        UnexpectedCharacterInAttributeName => "an attribute's name cannot hold a quote or a <",
        UnexpectedCharacterInUnquotedAttributeValue => {
            "this attribute's value needs quotes around it"
        }
        UnexpectedEqualsSignBeforeAttributeName => "this = has no attribute name before it",
        UnexpectedNullCharacter => {
            "there is a NUL character here; the file may be in another encoding"
        }
        UnexpectedSolidusInTag => "this / is inside a tag, and is ignored",
        UnknownNamedCharacterReference => "no character has this name; write &amp; for a plain &",
        UnexpectedToken => "this is not allowed here",
        UnclosedCode => "this template code is never closed",
        UnbalancedBlock => "this template block lacks its other end",
        MalformedXml => "this is not well-formed XML",
    }
}

//! The Standard's terms for errors, modes and tokens, each with its stable spelling.

use crate::string_enum::string_enum;
use crate::tree::Dialect;

string_enum! {
    /// Whether to parse as a browser that runs scripts would. Nothing is ever run.
    #[derive(Default)]
    ScriptingMode {
        /// As if scripts were on, so that `noscript` holds raw text.
        #[default]
        Inert = "inert",
        /// As if scripts were off, so that `noscript` holds markup.
        Disabled = "disabled",
    }
}

impl ScriptingMode {
    /// The mode of a tree in `dialect`.
    pub(crate) fn of(dialect: Dialect) -> ScriptingMode {
        if dialect == Dialect::StandardScriptless { Self::Disabled } else { Self::Inert }
    }

    pub(crate) fn dialect(self) -> Dialect {
        match self {
            Self::Inert => Dialect::Standard,
            Self::Disabled => Dialect::StandardScriptless,
        }
    }
}

string_enum! {
    /// How far a document asks for the behaviour of old browsers. In parsing, it only decides
    /// whether `<table>` closes an open `p`.
    #[derive(Default)]
    DocumentMode {
        #[default]
        NoQuirks = "no-quirks",
        LimitedQuirks = "limited-quirks",
        Quirks = "quirks",
    }
}

string_enum! {
    /// What a [`Diagnostic`](crate::standard::Diagnostic) reports: one of the 52 errors that the HTML
    /// Standard names, or `unexpected-token` for the errors of tree construction, which it does not.
    /// The last three are those of templates and XML.
    ParseErrorId {
        AbruptClosingOfEmptyComment = "abrupt-closing-of-empty-comment",
        AbruptDoctypePublicIdentifier = "abrupt-doctype-public-identifier",
        AbruptDoctypeSystemIdentifier = "abrupt-doctype-system-identifier",
        AbsenceOfDigitsInNumericCharacterReference = "absence-of-digits-in-numeric-character-reference",
        CdataInHtmlContent = "cdata-in-html-content",
        CharacterReferenceOutsideUnicodeRange = "character-reference-outside-unicode-range",
        ControlCharacterInInputStream = "control-character-in-input-stream",
        ControlCharacterReference = "control-character-reference",
        DisallowedProcessingInstructionTarget = "disallowed-processing-instruction-target",
        DuplicateAttribute = "duplicate-attribute",
        EndTagWithAttributes = "end-tag-with-attributes",
        EndTagWithTrailingSolidus = "end-tag-with-trailing-solidus",
        EofBeforeTagName = "eof-before-tag-name",
        EofInCdata = "eof-in-cdata",
        EofInComment = "eof-in-comment",
        EofInDoctype = "eof-in-doctype",
        EofInProcessingInstruction = "eof-in-processing-instruction",
        EofInScriptHtmlCommentLikeText = "eof-in-script-html-comment-like-text",
        EofInTag = "eof-in-tag",
        IncorrectlyClosedComment = "incorrectly-closed-comment",
        IncorrectlyOpenedComment = "incorrectly-opened-comment",
        InvalidCharacterSequenceAfterDoctypeName = "invalid-character-sequence-after-doctype-name",
        InvalidFirstCharacterOfProcessingInstructionTarget = "invalid-first-character-of-processing-instruction-target",
        InvalidFirstCharacterOfTagName = "invalid-first-character-of-tag-name",
        InvalidProcessingInstructionTarget = "invalid-processing-instruction-target",
        MissingAttributeValue = "missing-attribute-value",
        MissingDoctypeName = "missing-doctype-name",
        MissingDoctypePublicIdentifier = "missing-doctype-public-identifier",
        MissingDoctypeSystemIdentifier = "missing-doctype-system-identifier",
        MissingEndTagName = "missing-end-tag-name",
        MissingQuoteBeforeDoctypePublicIdentifier = "missing-quote-before-doctype-public-identifier",
        MissingQuoteBeforeDoctypeSystemIdentifier = "missing-quote-before-doctype-system-identifier",
        MissingSemicolonAfterCharacterReference = "missing-semicolon-after-character-reference",
        MissingWhitespaceAfterDoctypePublicKeyword = "missing-whitespace-after-doctype-public-keyword",
        MissingWhitespaceAfterDoctypeSystemKeyword = "missing-whitespace-after-doctype-system-keyword",
        MissingWhitespaceBeforeDoctypeName = "missing-whitespace-before-doctype-name",
        MissingWhitespaceBetweenAttributes = "missing-whitespace-between-attributes",
        MissingWhitespaceBetweenDoctypePublicAndSystemIdentifiers = "missing-whitespace-between-doctype-public-and-system-identifiers",
        NestedComment = "nested-comment",
        NonVoidHtmlElementStartTagWithTrailingSolidus = "non-void-html-element-start-tag-with-trailing-solidus",
        NoncharacterCharacterReference = "noncharacter-character-reference",
        NoncharacterInInputStream = "noncharacter-in-input-stream",
        NullCharacterReference = "null-character-reference",
        SurrogateCharacterReference = "surrogate-character-reference",
        SurrogateInInputStream = "surrogate-in-input-stream",
        UnexpectedCharacterAfterDoctypeSystemIdentifier = "unexpected-character-after-doctype-system-identifier",
        UnexpectedCharacterInAttributeName = "unexpected-character-in-attribute-name",
        UnexpectedCharacterInUnquotedAttributeValue = "unexpected-character-in-unquoted-attribute-value",
        UnexpectedEqualsSignBeforeAttributeName = "unexpected-equals-sign-before-attribute-name",
        UnexpectedNullCharacter = "unexpected-null-character",
        UnexpectedSolidusInTag = "unexpected-solidus-in-tag",
        UnknownNamedCharacterReference = "unknown-named-character-reference",
        UnexpectedToken = "unexpected-token",
        UnclosedCode = "unclosed-code",
        UnbalancedBlock = "unbalanced-block",
        MalformedXml = "malformed-xml",
    }
}

string_enum! {
    /// The set of rules by which the tree builder handles a token.
    InsertionMode {
        Initial = "initial",
        BeforeHtml = "before-html",
        BeforeHead = "before-head",
        InHead = "in-head",
        InHeadNoscript = "in-head-noscript",
        AfterHead = "after-head",
        InBody = "in-body",
        Text = "text",
        InTable = "in-table",
        InTableText = "in-table-text",
        InCaption = "in-caption",
        InColumnGroup = "in-column-group",
        InTableBody = "in-table-body",
        InRow = "in-row",
        InCell = "in-cell",
        InTemplate = "in-template",
        AfterBody = "after-body",
        InFrameset = "in-frameset",
        AfterFrameset = "after-frameset",
        AfterAfterBody = "after-after-body",
        AfterAfterFrameset = "after-after-frameset",
    }
}

string_enum! {
    /// The type of a token.
    TokenKind {
        StartTag = "start-tag",
        EndTag = "end-tag",
        Character = "character",
        Comment = "comment",
        ProcessingInstruction = "processing-instruction",
        Doctype = "doctype",
        Eof = "eof",
    }
}

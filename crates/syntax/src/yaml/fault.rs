//! Why a parse stopped, and what can be said about it without looking at the line.

use granit_parser::ErrorKind as Scan;

use crate::{ErrorKind, Span, SyntaxError, TextEdit, lines};

pub(super) struct Fault {
    pub(super) span: Span,
    pub(super) cause: Cause,
}

pub(super) enum Cause {
    Scan {
        kind: Scan,
        /// The end of the last thing that was read whole.
        read_to: usize,
    },
    RepeatedKey {
        first: Span,
        /// Removes the repeat, when it says the same as the first.
        removal: Option<TextEdit>,
    },
    SecondDocument,
    UnderIndentedFlow,
    UnderIndentedQuote,
    AliasInsideItsAnchor,
    TooManyAliases,
    ExpandsTooFar,
    TooDeep,
}

impl Fault {
    /// Whether a slip on the line, or just before it, may be behind the fault.
    pub(super) fn may_be_a_slip(&self) -> bool {
        match &self.cause {
            Cause::Scan { kind, .. } => *kind != Scan::RecursionLimitExceeded,
            Cause::UnderIndentedFlow | Cause::UnderIndentedQuote => true,
            _ => false,
        }
    }

    pub(super) fn describe(&self, text: &str) -> SyntaxError {
        let start = self.span.start();
        let span = if self.span.is_empty() { self.span.with(start..lines::line_end(text, start)) } else { self.span };
        let message = match &self.cause {
            Cause::TooDeep | Cause::Scan { kind: Scan::RecursionLimitExceeded, .. } => {
                return SyntaxError::too_deep(self.span);
            }
            Cause::ExpandsTooFar => {
                let message = "Aliases expand this file to more than 2 million values, the most that Remit reads.";
                return SyntaxError::new(ErrorKind::Limit, span, message);
            }
            Cause::RepeatedKey { first, removal } => {
                let message = format!(
                    "The key `{}` is written twice. Keep one, or check the indentation and dashes.",
                    self.span.of(text)
                );
                let error = SyntaxError { first: Some(*first), ..SyntaxError::invalid(span, message) };
                return match removal {
                    Some(removal) => error.repaired_by("Remove the repeat", removal.clone()),
                    None => error,
                };
            }
            Cause::SecondDocument => "A second YAML document starts here, and only one is allowed. Remove the `---`.",
            Cause::UnderIndentedFlow => {
                "This line is inside `[ ]` or `{ }`, so it must be indented deeper than the key that holds them. \
                 Indent it, or close the bracket."
            }
            Cause::UnderIndentedQuote => {
                "This line is inside quotes that open above, so it must be indented deeper than their key. \
                 Indent it, or close the quotes."
            }
            Cause::AliasInsideItsAnchor => "This alias is inside the value that it stands for.",
            Cause::TooManyAliases => {
                "This anchor is used too often. The limit is 99 uses, and fewer when aliases nest."
            }
            Cause::Scan { .. } if span.of(text).starts_with("```") => {
                "This is a Markdown code fence, not YAML. Remove it, and the one that closes it."
            }
            Cause::Scan { kind, .. } => scan_message(kind),
        };
        SyntaxError::invalid(span, message)
    }
}

fn scan_message(kind: &Scan) -> &'static str {
    match kind {
        Scan::UnknownAnchor | Scan::MissingAnchorOrAliasName => {
            "In YAML, `*` and `&` start an alias or an anchor, and this one names none. Put the text in quotes."
        }
        Scan::TabNotAllowed
        | Scan::TabInBlockIndentation
        | Scan::TabInIndentation
        | Scan::TabInPlainScalar
        | Scan::TabAtBlockScalarStart => "YAML does not allow a tab here. Use spaces.",
        Scan::UnclosedQuotedScalar | Scan::DocumentIndicatorInQuotedScalar => "These quotes are never closed.",
        Scan::InvalidTrailingSingleQuotedScalar | Scan::InvalidTrailingDoubleQuotedScalar => {
            "Text follows the closing quote. Put the whole value in one pair of quotes."
        }
        Scan::UnknownQuotedScalarEscape | Scan::InvalidQuotedScalarHexEscape | Scan::InvalidUnicodeEscape => {
            "Inside double quotes a backslash starts an escape, and this is not one. Write `\\\\`, or use single quotes."
        }
        Scan::UnclosedFlowCollection { .. }
        | Scan::UnexpectedEofFlowSequence
        | Scan::UnexpectedEofFlowMapping
        | Scan::UnexpectedEofImplicitFlowMapping => "This bracket is never closed.",
        Scan::MisplacedFlowCollectionEnd | Scan::MismatchedFlowCollectionEnd { .. } => {
            "This bracket does not match an open one."
        }
        Scan::ExpectedFlowMappingSeparator | Scan::ExpectedFlowSequenceSeparator | Scan::BlockEntryInFlowCollection => {
            "A comma or a closing bracket is missing before this."
        }
        Scan::MappingValueNotAllowed | Scan::MappingKeyNotAllowed | Scan::InvalidColonPlacement => {
            "No key can end at this colon. Line the key up with its neighbours or, if this is a value, put it in quotes."
        }
        Scan::SimpleKeyExpected | Scan::InvalidSimpleKey => {
            "This line is neither `key: value` nor indented as part of the value above. Add the colon, or indent it."
        }
        Scan::ExpectedBlockMappingKey
        | Scan::ExpectedBlockSequenceEntry
        | Scan::BlockSequenceEntryNotAllowed
        | Scan::ExpectedDocumentStart
        | Scan::InvalidIndentation
        | Scan::InvalidBlockScalarIndent => {
            "This does not line up with the keys or list items around it. Check the indentation."
        }
        Scan::CommentNotSeparated => "A comment needs a space before its `#`.",
        Scan::UnexpectedCharacter { .. } => "YAML does not allow this character here. Put the text in quotes.",
        _ => "This is not valid YAML. If it is meant as text, put it in quotes.",
    }
}

//! Names the cause of a syntax error in the terms of the person who typed it.

use jiter::{JiterError, JiterErrorType, JsonErrorType as Json};
use serde::Serialize;

use super::{MAX_NESTING, Span, abridge};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    pub span: Span,
    pub cause: SyntaxCause,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "cause", rename_all = "camelCase")]
pub enum SyntaxCause {
    Empty,
    EndsEarly,
    UnclosedString,
    TrailingComma,
    CommaAfterValue,
    TextAfterValue {
        found: String,
    },
    MissingColon,
    MissingComma {
        closer: char,
    },
    SingleQuotes,
    UnquotedKey {
        found: String,
    },
    Comment,
    CodeFence,
    /// Python's or JavaScript's spelling of a JSON literal.
    ForeignLiteral {
        found: String,
        json: &'static str,
    },
    NotFinite {
        found: String,
    },
    /// Curly quotes and full-width punctuation.
    LookAlike {
        found: char,
        ascii: char,
    },
    Invisible {
        code: String,
    },
    /// Bytes that are not UTF-8.
    NotText,
    BadEscape,
    LoneSurrogate,
    ControlCharacter {
        code: String,
    },
    BadNumber {
        found: String,
    },
    HugeNumber,
    NotAPythonLiteral {
        found: String,
    },
    Yaml {
        reason: String,
    },
    /// YAML's aliases multiply.
    AliasGrowth,
    TooDeep {
        limit: usize,
    },
    Unexpected {
        found: String,
    },
}

impl SyntaxError {
    /// Explains the error that `jiter` met while reading `span` of `source`.
    pub(super) fn diagnose(source: &str, span: Span, error: &JiterError) -> Self {
        let (start, source) = (span.start as usize, &source[..span.end as usize]);
        let mut at = error.index.min(source.len());
        while !source.is_char_boundary(at) {
            at -= 1;
        }
        let last = start + source[start..at].trim_end().len();
        let before = |cause| Self::at_char(source, previous_char(source, last).max(start), cause);
        let here = |cause| Self::at_char(source, at, cause);
        let JiterErrorType::JsonError(error) = &error.error_type else {
            return Self::at_token(source, at, |found| SyntaxCause::Unexpected { found });
        };
        match error {
            Json::EofWhileParsingString => before(SyntaxCause::UnclosedString),
            Json::EofWhileParsingValue if last == start => here(SyntaxCause::Empty),
            Json::EofWhileParsingList | Json::EofWhileParsingObject | Json::EofWhileParsingValue => {
                before(SyntaxCause::EndsEarly)
            }
            Json::TrailingComma => before(SyntaxCause::TrailingComma),
            Json::ControlCharacterWhileParsingString if source[at..].starts_with(['\n', '\r']) => {
                before(SyntaxCause::UnclosedString)
            }
            Json::ControlCharacterWhileParsingString => {
                here(SyntaxCause::ControlCharacter { code: code(&source[at..]) })
            }
            Json::InvalidEscape => here(SyntaxCause::BadEscape),
            Json::LoneLeadingSurrogateInHexEscape
            | Json::UnexpectedEndOfHexEscape
            | Json::InvalidUnicodeCodePoint => before(SyntaxCause::LoneSurrogate),
            Json::NumberOutOfRange => before(SyntaxCause::HugeNumber),
            Json::RecursionLimitExceeded => here(SyntaxCause::TooDeep { limit: MAX_NESTING }),
            Json::ExpectedColon => Self::at_token(source, at, |_| SyntaxCause::MissingColon),
            Json::KeyMustBeAString => Self::at_token(source, at, |found| match found.starts_with(is_word) {
                true => SyntaxCause::UnquotedKey { found },
                false => SyntaxCause::Unexpected { found },
            }),
            _ => {
                // The parser stops inside a bad word, and the whole word is what went wrong.
                let word = start + source[start..at].trim_end_matches(is_word).len();
                let in_word = word < at && (source[at..].starts_with(is_word) || !expects_comma(error));
                Self::at_token(source, if in_word { word } else { at }, |found| match error {
                    _ if in_word
                        && found.starts_with(|first: char| first.is_ascii_digit() || first == '-') =>
                    {
                        SyntaxCause::BadNumber { found }
                    }
                    Json::ExpectedListCommaOrEnd if !in_word => SyntaxCause::MissingComma { closer: ']' },
                    Json::ExpectedObjectCommaOrEnd if !in_word => SyntaxCause::MissingComma { closer: '}' },
                    _ => SyntaxCause::Unexpected { found },
                })
            }
        }
    }

    /// Explains text at `at` that follows a complete value.
    pub fn after_value(source: &str, at: usize) -> Self {
        Self::at_token(source, at, |found| match found.as_str() {
            "," => SyntaxCause::CommaAfterValue,
            _ => SyntaxCause::TextAfterValue { found },
        })
    }

    /// Blames the character at `at`: as a look-alike if it is one, or else for `cause`.
    pub fn at_mark(source: &str, at: usize, cause: SyntaxCause) -> Self {
        let twin = |found| Some(SyntaxCause::LookAlike { found, ascii: ascii_twin(found)? });
        Self::at_char(source, at, source[at..].chars().next().and_then(twin).unwrap_or(cause))
    }

    fn at_char(source: &str, at: usize, cause: SyntaxCause) -> Self {
        Self { span: Span::new(at, at + source[at..].chars().next().map_or(0, char::len_utf8)), cause }
    }

    /// Blames the word or character at `at`, by a familiar cause if it has one.
    fn at_token(source: &str, at: usize, otherwise: impl FnOnce(String) -> SyntaxCause) -> Self {
        let rest = &source[at..];
        let Some(first) = rest.chars().next() else {
            return Self::at_char(source, at, SyntaxCause::EndsEarly);
        };
        let token = &rest[..(rest.len() - rest.trim_start_matches(is_word).len()).max(first.len_utf8())];
        let found = abridge(token, 40);
        let cause = match token {
            "'" => SyntaxCause::SingleQuotes,
            "True" | "TRUE" => SyntaxCause::ForeignLiteral { found, json: "true" },
            "False" | "FALSE" => SyntaxCause::ForeignLiteral { found, json: "false" },
            "None" | "NULL" | "undefined" => SyntaxCause::ForeignLiteral { found, json: "null" },
            "NaN" | "Infinity" | "-Infinity" => SyntaxCause::NotFinite { found },
            _ if rest.starts_with("```") => SyntaxCause::CodeFence,
            _ if rest.starts_with("//") || rest.starts_with("/*") || first == '#' => SyntaxCause::Comment,
            _ if first.is_whitespace()
                || first.is_control()
                || matches!(first, '\u{200b}'..='\u{200f}' | '\u{feff}') =>
            {
                SyntaxCause::Invisible { code: code(rest) }
            }
            _ => match ascii_twin(first) {
                Some(ascii) => SyntaxCause::LookAlike { found: first, ascii },
                None => otherwise(found),
            },
        };
        Self { span: Span::new(at, at + token.len()), cause }
    }
}

fn expects_comma(error: &Json) -> bool {
    matches!(error, Json::ExpectedListCommaOrEnd | Json::ExpectedObjectCommaOrEnd)
}

fn is_word(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '$' | '-' | '+' | '.')
}

fn previous_char(source: &str, at: usize) -> usize {
    source[..at].char_indices().next_back().map_or(0, |(index, _)| index)
}

fn code(text: &str) -> String {
    format!("U+{:04X}", text.chars().next().map_or(0, u32::from))
}

fn ascii_twin(character: char) -> Option<char> {
    match character {
        '“' | '”' | '„' | '‘' | '’' | '«' | '»' | '「' | '」' => Some('"'),
        '、' => Some(','),
        '【' => Some('['),
        '】' => Some(']'),
        '−' | '–' => Some('-'),
        // Unicode's full-width forms mirror ASCII at a fixed distance.
        '！'..='～' => char::from_u32(u32::from(character) - 0xfee0),
        _ => None,
    }
}

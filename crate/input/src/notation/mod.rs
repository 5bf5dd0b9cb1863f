//! The notations in which a value may be written, and how to tell them apart.

pub mod fence;
mod jsonc;
pub mod python;
pub mod yaml;
mod yaml_scalar;

use ajar_engine::{
    fits,
    json::{Kind, NodeId, Notation, Span, SyntaxCause, SyntaxError, Tape, skip_blank},
};

use crate::reading::YamlVersion;

/// Reads `span` of the text as one value. The words that YAML's versions read differently are added to `yaml_words`.
pub fn read(
    tape: &mut Tape,
    text: &str,
    span: Span,
    notation: Notation,
    version: YamlVersion,
    yaml_words: &mut Vec<Span>,
) -> Result<(), SyntaxError> {
    match notation {
        Notation::Json => tape.read_exactly(without_leading_blanks(text, span)),
        Notation::Jsonc => jsonc::read(tape, text, span),
        Notation::Yaml => yaml::read(tape, text, span, version, yaml_words),
        Notation::Python => python::read_exactly(tape, text, span),
    }
}

fn without_leading_blanks(text: &str, span: Span) -> Span {
    Span { start: (skip_blank(text, span.start as usize) as u32).min(span.end), ..span }
}

/// Whether only blanks come before the byte `at` on its line.
pub fn starts_a_line(text: &str, at: usize) -> bool {
    let before = text[..at].trim_end_matches([' ', '\t', '\u{feff}']);
    before.is_empty() || before.ends_with(['\n', '\r'])
}

pub fn starts_like_json(text: &str) -> bool {
    let mut rest = &text[skip_blank(text, 0)..];
    while rest.starts_with('#') {
        rest = rest.split_once('\n').map_or("", |(_, next_lines)| next_lines.trim_start());
    }
    rest.starts_with(['{', '['])
        || rest.starts_with("/*")
        || rest.starts_with("//") && !rest.contains("z.object(")
}

/// Prose and assignments have colons too, and as YAML they would be a schema that takes anything.
pub fn starts_like_yaml(text: &str) -> bool {
    let mut lines = text[skip_blank(text, 0)..].lines().map(str::trim);
    let first = lines.find(|line| !line.is_empty() && !line.starts_with('#')).unwrap_or_default();
    fits!(first, r#"^(?:---|%YAML|-(?: |$)|(?:[^\s"'(]+|"[^"]*"|'[^']*') *:(?:\s|$))"#)
}

/// Whether what fails as JSON in this way could be meant as YAML in brackets.
pub fn may_be_flow_yaml(error: &SyntaxError) -> bool {
    matches!(error.cause, SyntaxCause::UnquotedKey { .. } | SyntaxCause::SingleQuotes)
}

/// Whether each unquoted string of a YAML text is ordinary words. YAML takes nearly anything for a string: a comment,
/// `UUID('…')`, `None`, or two values with no comma between them.
pub fn is_plain_yaml(tape: &Tape) -> bool {
    (0..tape.node_count() as NodeId).filter(|&node| tape.kind(node) == Kind::String).all(|node| {
        let typed = &tape.source()[tape.node(node).span().bytes()];
        typed.starts_with(['"', '\''])
            || (fits!(typed, r"^(?:[\p{L}\d_$@.+\-]+(?:/[\p{L}\d_.\-]+)*|\p{L}+(?: \p{L}+)+)$")
                && !fits!(
                    typed,
                    r"(?:^| )(?:None|NaN|nan|-?Infinity|-?inf|undefined|true|false|null|\.\.\.)(?: |$)"
                ))
    })
}

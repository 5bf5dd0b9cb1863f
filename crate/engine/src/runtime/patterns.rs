//! Each library has its own regular expressions. Ajar has ECMA-262's, so it speaks for another dialect only where the
//! two provably agree, or differ in a way that it knows.

use super::{Library, Surprise};
use crate::{
    fits,
    schema::{Matcher, Pattern},
};

/// Whether the library compiles a pattern to mean what ECMA-262 does on plain text. Nothing if that is not known.
pub fn compiles(library: Library, source: &str) -> Option<bool> {
    // Escaped backslashes are dropped first, so that each one left starts an escape.
    let bare = source.replace(r"\\", "");
    let looks_around = fits!(&bare, r"(?<!\\)\(\?<?[=!]|\\[1-9]");
    let is_exotic = fits!(
        &bare,
        r"\\[^dDwWsSbBtnrfvxu\W_]|\\u\{|\\[<>_]|\(\?<|\[\^?\]|\[[^\]]*(?:(?<!\\)\[|&&|--|~~|\\[dDwWsS]-[^\]]|-\\[dDwWsS])|\{,"
    );
    match library {
        Library::Ajv => Some(Pattern::unicode(source).is_ok()),
        Library::Zod => (!fits!(&bare, r"\\[pP]|\\u\{|[^\0-\uffff]")).then_some(true),
        Library::Pydantic if looks_around => Some(false),
        Library::PythonJsonschema if fits!(&bare, r"\\[pP]") => Some(false),
        _ => (!is_exotic
            && (library == Library::PythonJsonschema || !fits!(&bare, r"(?<!\\)\{(?!\d+(?:,\d*)?\})")))
        .then_some(true),
    }
}

/// Whether the library finds a match, and why if that is not the `standard` answer. Nothing if that is not known.
pub fn predict_match(
    library: Library,
    pattern: &Pattern,
    text: &str,
    standard: bool,
    matcher: &Matcher,
) -> Option<(bool, Option<Surprise>)> {
    let source = pattern.source();
    let agrees = Some((standard, None));
    let unless_standard = |matches, surprise| Some((matches, (matches != standard).then_some(surprise)));
    match library {
        Library::Ajv => agrees,
        // With no `u` flag, a character beyond the first plane is two.
        Library::Zod => agrees.filter(|_| text.chars().all(|character| character.len_utf16() == 1)),
        _ if text.contains([
            '\r', '\u{1c}', '\u{1d}', '\u{1e}', '\u{1f}', '\u{85}', '\u{2028}', '\u{2029}', '\u{feff}',
        ]) =>
        {
            None
        }
        _ if text.is_empty() && source.contains(r"\B") => None,
        // Python's `$` also matches before a last line break.
        Library::PythonJsonschema if text.ends_with('\n') && source.contains('$') => {
            let is_simple =
                text.is_ascii() && !source.contains("(?") && source.find('$') == Some(source.len() - 1);
            unless_standard(
                standard || matcher.test(pattern, &text[..text.len() - 1])?,
                Surprise::PythonDollar,
            )
            .filter(|_| is_simple)
        }
        _ if text.is_ascii() => agrees,
        // Both of the other dialects count the digits and letters of every script.
        _ if fits!(source, r"\\[wWbB]") => None,
        _ if fits!(source, r"\\[dD]") && !source.contains(r"\\") => {
            let widened =
                Pattern::unicode(&source.replace(r"\d", r"\p{Nd}").replace(r"\D", r"\P{Nd}")).ok()?;
            unless_standard(matcher.test(&widened, text)?, Surprise::UnicodeDigits)
        }
        _ => agrees.filter(|_| !fits!(source, r"\\[dD]")),
    }
}

//! A whole ECMA-262 engine. It says which patterns are valid, which characters have a Unicode property and which
//! differ only in case. It has no limit on backtracking, so it never runs a user's pattern.

use std::borrow::Cow;

/// The engine recurses once for each alternative, so many more than this would overflow the stack.
const MAX_ALTERNATIVES: usize = 1000;

#[derive(Clone, Debug)]
pub struct Engine(regress::Regex);

impl Engine {
    pub fn compile(source: &str, flags: &str) -> Result<Self, String> {
        // It only ever matches a character or two, and optimising takes the square of a pattern's length.
        let flags = regress::Flags { no_opt: true, ..flags.into() };
        regress::Regex::with_flags(source, flags).map(Self).map_err(|error| error.text)
    }

    /// Why a pattern is not valid, if it is not.
    pub fn check(source: &str, flags: &str) -> Result<(), String> {
        Self::compile(&with_fewer_alternatives(source), flags).map(drop)
    }

    pub fn test(&self, text: &str) -> bool {
        self.0.find(text).is_some()
    }
}

/// Writes `^` for each `|` past the limit. The grammar allows both in the same places, so the result is as valid as
/// the source, unless groups in those alternatives share a name.
fn with_fewer_alternatives(source: &str) -> Cow<'_, str> {
    if source.len() <= MAX_ALTERNATIVES {
        return source.into();
    }
    let (mut alternatives, mut is_escaped, mut in_class) = (0, false, false);
    let respelt = source.chars().map(|character| {
        match character {
            _ if is_escaped => is_escaped = false,
            '\\' => is_escaped = true,
            '[' => in_class = true,
            ']' => in_class = false,
            '|' if in_class => {}
            '|' if alternatives == MAX_ALTERNATIVES => return '^',
            '|' => alternatives += 1,
            _ => {}
        }
        character
    });
    respelt.collect()
}

//! Any text as a name or a string literal, in a way that both TypeScript and Python take.

use ajar_engine::json::quote;
use hashbrown::HashMap;

const LONGEST_NAME: usize = 48;

/// Names that are taken, each with the last number that was put after it.
#[derive(Default)]
pub struct Names(HashMap<String, usize>);

impl Names {
    pub fn taken<'n>(names: impl IntoIterator<Item = &'n str>) -> Self {
        Self(names.into_iter().map(|name| (name.to_owned(), 1)).collect())
    }

    /// Takes a name, with a number after it if it is not free.
    pub fn unique(&mut self, wanted: &str) -> String {
        let mut name = wanted.to_owned();
        while self.0.contains_key(&name) {
            let count = self.0.entry(wanted.to_owned()).or_default();
            *count += 1;
            name = format!("{wanted}{count}");
        }
        self.0.insert(name.clone(), 1);
        name
    }
}

/// Python would normalise some other letters, so that two names became one.
pub fn is_word(next: char) -> bool {
    next.is_ascii_alphanumeric() || matches!(next, '_' | '\u{4e00}'..='\u{9fa5}')
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|next| !is_word(next)).filter(|word| !word.is_empty())
}

pub fn is_identifier(name: &str) -> bool {
    name.starts_with(|first: char| !first.is_ascii_digit()) && name.chars().all(is_word)
}

/// Any text as a type's name: `GetWeather`. It is empty if the text has no word.
pub fn pascal(text: &str) -> String {
    let mut name = String::new();
    for word in words(text).flat_map(|word| word.split('_')) {
        let mut letters = word.chars();
        name.extend(letters.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(letters));
    }
    let prefix = if name.starts_with(|first: char| !first.is_ascii_uppercase()) { "Type" } else { "" };
    prefix.chars().chain(name.chars().take(LONGEST_NAME)).collect()
}

/// Any text as a Python name: `get_weather`. It may be empty, or start with a digit.
pub fn snake(text: &str) -> String {
    let (mut name, mut previous) = (String::new(), '_');
    for next in text.chars().map(|next| if is_word(next) { next } else { '_' }) {
        if next.is_ascii_uppercase() && previous.is_ascii_lowercase() {
            name.push('_');
        }
        name.extend((next != '_' || previous != '_').then(|| next.to_ascii_lowercase()));
        previous = next;
    }
    name.trim_end_matches('_').to_owned()
}

/// A string literal, which both languages read alike.
pub fn string(text: &str) -> String {
    visible(&quote(text))
}

/// Escapes whatever could end a line, reorder one, or be taken by a tool for a directive.
pub fn visible(text: &str) -> String {
    let mut out = String::new();
    for (at, next) in text.char_indices() {
        let is_directive = next == '@'
            && ["ts-", "vitest-", "jest-", "module-tag"].iter().any(|word| text[at + 1..].starts_with(word));
        let is_hidden = matches!(next, '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}');
        match next.is_control() || is_hidden || is_directive {
            true => out += &format!("\\u{:04x}", next as u32),
            false => out.push(next),
        }
    }
    out
}

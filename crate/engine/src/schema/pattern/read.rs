//! Takes apart a pattern that the engine has accepted. It declines a few oddities, such as a backreference under
//! `(?i:…)`.

use regex_automata::util::look::Look;

use super::piece::{Class, Piece, Repeat};

/// The deepest nesting of groups that is taken apart.
const MAX_DEPTH: usize = 100;

const DIGITS: &[(char, char)] = &[('0', '9')];
const WORD: &[(char, char)] = &[('0', '9'), ('A', 'Z'), ('_', '_'), ('a', 'z')];
const LINE_BREAKS: &[(char, char)] = &[('\n', '\n'), ('\r', '\r'), ('\u{2028}', '\u{2029}')];
const SPACE: &[(char, char)] = &[
    ('\t', '\r'),
    (' ', ' '),
    ('\u{a0}', '\u{a0}'),
    ('\u{1680}', '\u{1680}'),
    ('\u{2000}', '\u{200a}'),
    ('\u{2028}', '\u{2029}'),
    ('\u{202f}', '\u{202f}'),
    ('\u{205f}', '\u{205f}'),
    ('\u{3000}', '\u{3000}'),
    ('\u{feff}', '\u{feff}'),
];

pub fn read(source: &str, unicode: bool) -> Option<Piece> {
    let mut reader = Reader { rest: source, unicode, modifiers: String::new(), groups: Vec::new() };
    reader.either(0).filter(|_| reader.rest.is_empty())
}

struct Reader<'source> {
    rest: &'source str,
    /// The `u` flag.
    unicode: bool,
    /// Those of `i`, `m` and `s` that are in force.
    modifiers: String,
    /// The name of each group so far, which may be empty.
    groups: Vec<&'source str>,
}

/// What an escape, or one place in a class, stands for.
enum Member {
    One(u32),
    Many(Class),
}

impl<'source> Reader<'source> {
    fn take(&mut self, start: &str) -> bool {
        self.rest.strip_prefix(start).map(|rest| self.rest = rest).is_some()
    }

    fn next(&mut self) -> Option<char> {
        let next = self.rest.chars().next()?;
        self.rest = &self.rest[next.len_utf8()..];
        Some(next)
    }

    fn until(&mut self, end: char) -> Option<&'source str> {
        let taken;
        (taken, self.rest) = self.rest.split_once(end)?;
        Some(taken)
    }

    fn either(&mut self, depth: usize) -> Option<Piece> {
        let (mut options, mut parts) = (Vec::new(), Vec::new());
        while !self.rest.is_empty() && !self.rest.starts_with(')') {
            if self.take("|") {
                options.push(Piece::Sequence(std::mem::take(&mut parts)));
                continue;
            }
            let first_group = self.groups.len();
            let piece = self.atom(depth)?;
            parts.push(match self.counts() {
                None => piece,
                Some((min, max)) => {
                    let (greedy, groups) = (!self.take("?"), first_group..self.groups.len());
                    Piece::Repeat(Box::new(Repeat { piece, min, max, greedy, groups }))
                }
            });
        }
        if options.is_empty() {
            return Some(Piece::Sequence(parts));
        }
        options.push(Piece::Sequence(parts));
        Some(Piece::Either(options))
    }

    fn counts(&mut self) -> Option<(u32, u32)> {
        let before = self.rest;
        let counts = match self.next()? {
            '*' => Some((0, u32::MAX)),
            '+' => Some((1, u32::MAX)),
            '?' => Some((0, 1)),
            '{' => self.number().and_then(|min| {
                let max = if self.take(",") { self.number().unwrap_or(u32::MAX) } else { min };
                self.take("}").then_some((min, max))
            }),
            _ => None,
        };
        if counts.is_none() {
            self.rest = before;
        }
        counts
    }

    fn number(&mut self) -> Option<u32> {
        let digits;
        (digits, self.rest) = self.rest.split_at(self.rest.bytes().take_while(u8::is_ascii_digit).count());
        (!digits.is_empty()).then(|| digits.parse().unwrap_or(u32::MAX))
    }

    fn atom(&mut self, depth: usize) -> Option<Piece> {
        let (start, ignores_case) = (self.rest, self.modifiers.contains('i'));
        let member = match self.next()? {
            edge @ ('^' | '$') if self.modifiers.contains('m') => {
                let piece = Box::new(Piece::Character(Class::of(LINE_BREAKS).negated_if(true)));
                return Some(Piece::Around { piece, behind: edge == '^', negated: true });
            }
            '\\' if ignores_case
                && matches!(self.rest.as_bytes(), [b'b' | b'B' | b'k' | b'1'..=b'9', ..]) =>
            {
                return None;
            }
            '.' if self.modifiers.contains('s') => Member::Many(Class::default().negated_if(true)),
            '^' => return Some(Piece::Edge(Look::Start)),
            '$' => return Some(Piece::Edge(Look::End)),
            '(' if depth == MAX_DEPTH => return None,
            '(' => return self.group(depth + 1).filter(|_| self.take(")")),
            '\\' if self.take("b") => return Some(Piece::Edge(Look::WordAscii)),
            '\\' if self.take("B") => return Some(Piece::Edge(Look::WordAsciiNegate)),
            '\\' if self.take("k<") => {
                let name = self
                    .until('>')
                    .filter(|name| !name.is_empty() && !self.rest.contains(&format!("(?<{name}>")))?;
                let index = self.groups.iter().position(|group| *group == name)?;
                return (!self.groups[index + 1..].contains(&name)).then_some(Piece::Backreference(index));
            }
            '\\' if matches!(self.rest.as_bytes(), [b'1'..=b'9', ..]) => {
                let index = self.number()? as usize - 1;
                return (self.unicode || index < self.groups.len()).then_some(Piece::Backreference(index));
            }
            '\\' => self.escape()?,
            '.' => Member::Many(Class::of(LINE_BREAKS).negated_if(true)),
            '[' => Member::Many(self.class()?),
            other => Member::One(other.into()),
        };
        Some(Piece::Character(match member {
            // Only the engine knows which characters differ in nothing but case.
            _ if ignores_case && !start.starts_with('.') => {
                let written = &start[..start.len() - self.rest.len()];
                Class::matched_by(&format!("(?i:{written})"), self.unicode)?
            }
            Member::Many(class) => class,
            one => {
                let mut class = Class::default();
                one.add_to(&mut class);
                class
            }
        }))
    }

    fn group(&mut self, depth: usize) -> Option<Piece> {
        if let Some(rest) = self.rest.strip_prefix('?')
            && rest.trim_start_matches(['i', 'm', 's', '-']).starts_with(':')
        {
            let (changes, outer) = (&self.until(':')?[1..], self.modifiers.clone());
            let (on, off) = changes.split_once('-').unwrap_or((changes, ""));
            self.modifiers.retain(|modifier| !off.contains(modifier));
            self.modifiers += on;
            let piece = self.either(depth);
            self.modifiers = outer;
            return piece;
        }
        for (start, behind, negated) in
            [("?=", false, false), ("?!", false, true), ("?<=", true, false), ("?<!", true, true)]
        {
            if self.take(start) {
                return Some(Piece::Around { piece: Box::new(self.either(depth)?), behind, negated });
            }
        }
        let name = if self.take("?<") { self.until('>')? } else { "" };
        if self.rest.starts_with('?') || name.contains('\\') {
            return None;
        }
        let index = self.groups.len();
        self.groups.push(name);
        Some(Piece::Group(index, Box::new(self.either(depth)?)))
    }

    fn class(&mut self) -> Option<Class> {
        let (negated, mut class) = (self.take("^"), Class::default());
        while !self.take("]") {
            let first = self.member()?;
            if self.rest.starts_with("-]") || !self.take("-") {
                first.add_to(&mut class);
                continue;
            }
            match (first, self.member()?) {
                (Member::One(first), Member::One(last)) => class.add(first, last),
                // Without the `u` flag, the hyphen in `[\w-.]` is itself.
                (first, last) => {
                    for member in [first, Member::One('-'.into()), last] {
                        member.add_to(&mut class);
                    }
                }
            }
        }
        Some(class.negated_if(negated))
    }

    fn member(&mut self) -> Option<Member> {
        match self.next()? {
            '\\' => self.escape(),
            other => Some(Member::One(other.into())),
        }
    }

    fn escape(&mut self) -> Option<Member> {
        let letter = self.next()?;
        let many = |ranges| Some(Member::Many(Class::of(ranges).negated_if(letter.is_ascii_uppercase())));
        Some(Member::One(match letter {
            'd' | 'D' => return many(DIGITS),
            'w' | 'W' => return many(WORD),
            's' | 'S' => return many(SPACE),
            'p' | 'P' if self.unicode => {
                return Class::matched_by(&format!("\\{letter}{}}}", self.until('}')?), true)
                    .map(Member::Many);
            }
            // Without the `u` flag, up to three octal digits that make a byte.
            '0'..='7' => {
                let mut code = letter.to_digit(8)?;
                for _ in 0..2 {
                    if code < 32 && matches!(self.rest.as_bytes(), [b'0'..=b'7', ..]) {
                        code = 8 * code + self.next()?.to_digit(8)?;
                    }
                }
                code
            }
            'b' => 8,
            't' => 9,
            'n' => 10,
            'v' => 11,
            'f' => 12,
            'r' => 13,
            'c' => u32::from(self.next().filter(char::is_ascii_alphabetic)?) % 32,
            'x' => self.hex(2)?,
            'u' if self.take("{") => u32::from_str_radix(self.until('}')?, 16).ok()?,
            'u' => self.code_point()?,
            other => other.into(),
        }))
    }

    /// Four hex digits, and the next escape with them if the two are a surrogate pair.
    fn code_point(&mut self) -> Option<u32> {
        let (high, after) = (self.hex(4)?, self.rest);
        if (0xd800..0xdc00).contains(&high)
            && self.take("\\u")
            && let Some(low @ 0xdc00..0xe000) = self.hex(4)
        {
            return Some(0x10000 + ((high - 0xd800) << 10) + (low - 0xdc00));
        }
        self.rest = after;
        Some(high)
    }

    fn hex(&mut self, digits: usize) -> Option<u32> {
        (0..digits).try_fold(0, |value, _| Some(value * 16 + self.next()?.to_digit(16)?))
    }
}

impl Member {
    fn add_to(self, class: &mut Class) {
        match self {
            Self::One(code) => class.add(code, code),
            Self::Many(other) => class.include(other),
        }
    }
}

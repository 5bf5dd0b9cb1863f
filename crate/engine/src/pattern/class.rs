//! Reads the parts of a pattern that stand for one character: classes and escapes.

use super::{piece::Class, read::Reader};

/// A Unicode property has hundreds of ranges, and counts as so many costly parts.
const PARTS_PER_PROPERTY: usize = 10;

const DIGITS: &[(char, char)] = &[('0', '9')];
const WORD: &[(char, char)] = &[('0', '9'), ('A', 'Z'), ('_', '_'), ('a', 'z')];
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

/// What an escape, or one place in a class, stands for.
pub enum Member {
    One(u32),
    Many(Class),
}

impl Reader<'_> {
    pub fn class(&mut self) -> Option<Class> {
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

    pub fn member(&mut self) -> Option<Member> {
        match self.next()? {
            '\\' => self.escape(true),
            other => Some(Member::One(other.into())),
        }
    }

    pub fn escape(&mut self, in_class: bool) -> Option<Member> {
        let before = self.rest;
        let letter = self.next()?;
        let many = |ranges| Some(Member::Many(Class::of(ranges).negated_if(letter.is_ascii_uppercase())));
        Some(Member::One(match letter {
            'd' | 'D' => return many(DIGITS),
            'w' | 'W' => return many(WORD),
            's' | 'S' => return many(SPACE),
            'p' | 'P' if self.unicode => {
                self.pay(PARTS_PER_PROPERTY)?;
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
            'c' => match self.next() {
                Some(next @ ('a'..='z' | 'A'..='Z')) => u32::from(next) % 32,
                Some(next @ ('0'..='9' | '_')) if in_class => u32::from(next) % 32,
                // Without the `u` flag, the backslash is then itself.
                _ => {
                    self.rest = before;
                    '\\'.into()
                }
            },
            // And so are these letters, where no code follows.
            'x' | 'u' => self.code(letter).unwrap_or_else(|| {
                self.rest = &before[1..];
                letter.into()
            }),
            other => other.into(),
        }))
    }

    fn code(&mut self, letter: char) -> Option<u32> {
        if letter == 'x' {
            return self.hex(2);
        }
        if !self.take("{") {
            return self.code_point();
        }
        let code = self.hex(self.rest.bytes().take_while(u8::is_ascii_hexdigit).count().max(1))?;
        self.take("}").then_some(code)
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
        (0..digits).try_fold(0, |value: u32, _| Some(value.checked_mul(16)? + self.next()?.to_digit(16)?))
    }
}

impl Member {
    pub fn add_to(self, class: &mut Class) {
        match self {
            Self::One(code) => class.add(code, code),
            Self::Many(other) => class.include(other),
        }
    }
}

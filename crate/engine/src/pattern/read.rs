//! Takes apart a pattern that the engine has accepted.

use regex_automata::util::look::Look;

use super::{
    class::Member,
    piece::{Class, Folding, Piece, Repeat},
};

/// The deepest nesting of groups that is taken apart.
const MAX_DEPTH: usize = 100;
/// The most parts that need the engine, which is asked about all of ASCII for each, or a look through every group.
const MAX_COSTLY_PARTS: usize = 10_000;

/// `\b` and `\B` where case is ignored under the `u` flag: two more letters then fold into word characters.
const FOLDED_EDGES: [&str; 2] = [
    r"?-i:(?<=[\w\u017f\u212a])(?![\w\u017f\u212a])|(?<![\w\u017f\u212a])(?=[\w\u017f\u212a])",
    r"?-i:(?<=[\w\u017f\u212a])(?=[\w\u017f\u212a])|(?<![\w\u017f\u212a])(?![\w\u017f\u212a])",
];

const LINE_BREAKS: &[(char, char)] = &[('\n', '\n'), ('\r', '\r'), ('\u{2028}', '\u{2029}')];

pub enum Declined {
    PastLimit,
    Invalid,
}

pub fn read(source: &str, unicode: bool) -> Result<Piece, Declined> {
    let mut all_groups = Vec::new();
    loop {
        let (modifiers, groups, costly_parts, may_refer) = Default::default();
        let mut reader =
            Reader { rest: source, unicode, modifiers, groups, all_groups, costly_parts, may_refer };
        match reader.either(0).filter(|_| reader.rest.is_empty()) {
            _ if reader.costly_parts > MAX_COSTLY_PARTS => return Err(Declined::PastLimit),
            Some(_) if reader.may_refer && reader.groups.len() > reader.all_groups.len() => {
                all_groups = reader.groups
            }
            whole => return whole.ok_or(Declined::Invalid),
        }
    }
}

/// A group's name as code points, which escapes may spell. It is empty for a group that has only a number.
type Name = Vec<u32>;

pub struct Reader<'source> {
    pub rest: &'source str,
    /// The `u` flag.
    pub unicode: bool,
    /// Those of `i`, `m` and `s` that are in force.
    modifiers: String,
    /// The groups so far.
    groups: Vec<Name>,
    /// What `\1` and `\k` mean depends on the groups after them too, so a first reading only finds those.
    all_groups: Vec<Name>,
    costly_parts: usize,
    /// Whether there was a `\1` or a `\k`.
    may_refer: bool,
}

impl<'source> Reader<'source> {
    pub fn take(&mut self, start: &str) -> bool {
        self.rest.strip_prefix(start).map(|rest| self.rest = rest).is_some()
    }

    pub fn next(&mut self) -> Option<char> {
        let next = self.rest.chars().next()?;
        self.rest = &self.rest[next.len_utf8()..];
        Some(next)
    }

    pub fn until(&mut self, end: char) -> Option<&'source str> {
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
            '\\' if ignores_case && self.unicode && self.rest.starts_with(['b', 'B']) => {
                self.pay(1)?;
                let edge = FOLDED_EDGES[usize::from(self.next()? == 'B')];
                let rest = std::mem::replace(&mut self.rest, edge);
                let piece = self.group(0);
                self.rest = rest;
                return piece;
            }
            '.' if self.modifiers.contains('s') => Member::Many(Class::default().negated_if(true)),
            '^' => return Some(Piece::Edge(Look::Start)),
            '$' => return Some(Piece::Edge(Look::End)),
            '(' if depth == MAX_DEPTH => return self.pay(MAX_COSTLY_PARTS + 1).and(None),
            '(' => return self.group(depth + 1).filter(|_| self.take(")")),
            '\\' if self.take("b") => return Some(Piece::Edge(Look::WordAscii)),
            '\\' if self.take("B") => return Some(Piece::Edge(Look::WordAsciiNegate)),
            '\\' => match self.referred_to()? {
                groups if groups.is_empty() => self.escape(false)?,
                groups => {
                    self.pay(ignores_case.into())?;
                    let ignoring_case = if ignores_case { Some(Folding::new(self.unicode)?) } else { None };
                    return Some(Piece::Backreference { groups, ignoring_case });
                }
            },
            '.' => Member::Many(Class::of(LINE_BREAKS).negated_if(true)),
            '[' => Member::Many(self.class()?),
            other => Member::One(other.into()),
        };
        let written = &start[..start.len() - self.rest.len()];
        Some(Piece::Character(match member {
            // Only the engine knows which characters differ in nothing but case.
            _ if ignores_case && !matches!(written, "." | "\\") => {
                self.pay(1)?;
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

    /// Counts costly parts. Nothing once there are too many.
    pub fn pay(&mut self, parts: usize) -> Option<()> {
        self.costly_parts += parts;
        (self.costly_parts <= MAX_COSTLY_PARTS).then_some(())
    }

    /// The groups that the escape ahead refers to. Without the `u` flag, one that names none is a plain character.
    fn referred_to(&mut self) -> Option<Vec<usize>> {
        let (before, count) = (self.rest, self.all_groups.len());
        if !matches!(before.as_bytes(), [b'k' | b'1'..=b'9', ..]) {
            return Some(Vec::new());
        }
        self.may_refer = true;
        let groups: Vec<_> = match self.number() {
            Some(number) => Vec::from_iter((number as usize <= count).then(|| number as usize - 1)),
            None => {
                self.pay(1)?;
                let has_names = self.all_groups.iter().any(|name| !name.is_empty());
                let name = if has_names && self.take("k<") { Some(self.name()?) } else { None };
                (0..count).filter(|&index| Some(&self.all_groups[index]) == name.as_ref()).collect()
            }
        };
        if !groups.is_empty() {
            return Some(groups);
        }
        self.rest = before;
        // With the flag it does name one, so this is the first reading, and any group will do.
        Some(Vec::from_iter(self.unicode.then_some(0)))
    }

    fn name(&mut self) -> Option<Name> {
        let mut name = Name::new();
        while !self.take(">") {
            let Member::One(code) = self.member()? else { return None };
            name.push(code);
        }
        Some(name)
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
        let name = if self.take("?<") { self.name()? } else { Name::new() };
        let index = self.groups.len();
        self.groups.push(name);
        Some(Piece::Group(index, Box::new(self.either(depth)?)))
    }
}

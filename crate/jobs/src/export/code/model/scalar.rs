//! The types of strings, numbers and fixed values.

use ajar_engine::{
    double::{self, MAX_SAFE_INTEGER},
    json::{Decimal, Kind, Tree, fingerprint},
    schema::{Counts, NumberTest},
};
use hashbrown::HashSet;

use super::{
    Shape, Test,
    build::{Builder, Place, Request, Stance, speaks_of},
    is_digits,
};
use crate::export::code::{
    CodeLossKind, Language,
    job::{NUMBER, STRING},
};

/// A format; its Zod type for a mode, and whether that agrees with Ajar on every string; and the types that it has in
/// Zod's and Pydantic's own columns.
type FormatTypes = (&'static str, Option<(&'static str, bool)>, &'static str, &'static str);

const FORMATS: [FormatTypes; 7] = [
    ("date", Some(("z.iso.date()", true)), "z.iso.date()", "datetime.date"),
    ("date-time", Some(("z.iso.datetime({ offset: true })", false)), "z.iso.datetime()", "datetime.datetime"),
    ("time", None, "z.iso.time()", "datetime.time"),
    ("email", Some(("z.email()", false)), "z.email()", "EmailStr"),
    ("uuid", Some(("z.guid()", true)), "z.uuid()", "UUID"),
    ("uri", Some(("z.url()", false)), "z.url()", "AnyUrl"),
    ("ipv4", Some(("z.ipv4()", true)), "z.ipv4()", "IPv4Address"),
];

impl<'s> Builder<'_, 's> {
    pub fn text(&mut self, place: &mut Place<'s>) -> Shape<'s> {
        let (mut builtin, mut length, mut patterns) = (None, Counts::default(), Vec::new());
        let (is_zod, is_runtime) = (self.job.language == Language::Zod, self.job.runtime.is_some());
        for &(id, part) in &place.parts {
            let Some(rules) = &part.string else { continue };
            self.narrow(id, ["minLength", "maxLength"], &mut length, rules.length);
            if let Some(source) =
                rules.pattern.as_ref().map(|pattern| pattern.source()).filter(|_| self.checks(id, "pattern"))
            {
                patterns.extend(if is_runtime {
                    Some(source.to_owned())
                } else {
                    self.job.pattern(id, source)
                });
            }
            let Some(format) = self.job.format(id).filter(|_| self.checks(id, "format")) else { continue };
            match FORMATS.iter().find(|known| known.0 == format) {
                // Each library prints a pattern only where that is the whole check.
                known if is_runtime => {
                    builtin = known
                        .filter(|_| rules.pattern.is_none())
                        .map(|known| if is_zod { known.2 } else { known.3 })
                }
                Some(&(_, Some((own, is_exact)), ..)) if is_zod && builtin.is_none() => {
                    builtin = Some(own);
                    if !is_exact {
                        self.job.lose(id, "format", CodeLossKind::Format { format: format.to_owned() });
                    }
                }
                _ => patterns.extend(
                    self.job.format_pattern(id, format).and_then(|source| self.job.pattern(id, &source)),
                ),
            }
        }
        Shape::Text { builtin, length, patterns }
    }

    pub fn is_integer(&self, place: &Place) -> bool {
        let is_whole = |kinds: u8| kinds & NUMBER == Kind::Integer as u8;
        !self.is_unchecked(place.request.stance)
            && (is_whole(place.request.kinds) || place.parts.iter().any(|part| is_whole(part.1.types.0)))
    }

    pub fn number(&mut self, place: &mut Place<'s>) -> Shape<'s> {
        let is_integer = self.is_integer(place) && self.checks(place.origin, "integer");
        let (mut bounds, language) = (Vec::new(), self.job.language);
        for (id, part) in place.parts.clone() {
            for rule in &part.number {
                let limit = self.schema.keyword_text(id, rule.keyword);
                let is_native = match rule.test {
                    // Both libraries allow a little either side of a multiple.
                    NumberTest::MultipleOf => self.job.runtime.is_some() || (is_integer && is_digits(limit)),
                    // An `int` takes only an `int` as its bound.
                    _ => language != Language::Pydantic || !is_integer || is_digits(limit),
                };
                // Of two bounds of one kind, Pydantic keeps the later.
                if !is_native || bounds.iter().any(|(test, _)| *test == rule.test) {
                    let message = if rule.test == NumberTest::MultipleOf {
                        "Not a multiple of the step"
                    } else {
                        "Out of range"
                    };
                    self.rule(place, id, rule.keyword, Test::Number(rule.test, limit), message);
                } else if self.checks(id, rule.keyword) {
                    bounds.push((rule.test, limit));
                }
            }
        }
        let is_safe = |tests: [NumberTest; 2]| {
            let safe =
                |limit: &str| double::parse(limit).is_some_and(|limit| limit.abs() <= MAX_SAFE_INTEGER);
            bounds.iter().any(|(test, limit)| tests.contains(test) && safe(limit))
        };
        let is_bounded = is_safe([NumberTest::AtLeast, NumberTest::Above])
            && is_safe([NumberTest::AtMost, NumberTest::Below]);
        if is_integer && !is_bounded && language == Language::Zod && self.job.runtime.is_none() {
            self.job.note(place.origin, "type", CodeLossKind::SafeIntegers);
        }
        Shape::Number { is_integer, bounds }
    }

    /// The values that every `const` and `enum` allows.
    pub fn choice(&mut self, place: &mut Place<'s>) -> Shape<'s> {
        let schema = self.schema;
        let lists: Vec<_> = place
            .parts
            .iter()
            .flat_map(|part| part.1.choices.iter().map(|choices| (schema.tape(part.1), &choices.values)))
            .collect();
        self.spend(lists.iter().map(|list| list.1.len()).sum());
        let others: Vec<HashSet<u64>> = lists[1..]
            .iter()
            .map(|(tape, values)| values.iter().map(|&value| fingerprint(tape, value)).collect())
            .collect();
        let ((tape, listed), is_integer) = (lists[0], self.is_integer(place));
        let (mut values, mut kinds, mut seen) = (Vec::new(), 0, HashSet::new());
        for &value in listed {
            let (kind, print) = (tape.kind(value), fingerprint(tape, value));
            let own = if kind.is_number() { NUMBER } else { kind as u8 };
            let is_fraction = kind == Kind::Decimal && !Decimal::parse(tape.text(value)).is_integer();
            if own & place.kinds != 0
                && !(is_integer && is_fraction)
                && others.iter().all(|other| other.contains(&print))
                && seen.insert(print)
            {
                kinds |= own;
                values.push(Tree::copy(tape, value));
            }
        }
        place.kinds = kinds;
        let says_more = |&(id, part): &(_, &ajar_engine::schema::Subschema)| {
            let is_idle = |rules: &ajar_engine::schema::StringRules| {
                rules.length == Counts::default() && rules.pattern.is_none() && self.job.format(id).is_none()
            };
            speaks_of(part, if part.string.as_deref().is_some_and(is_idle) { kinds & !STRING } else { kinds })
        };
        if !place.undecided.is_empty() || place.parts.iter().any(says_more) {
            let request = Request {
                kinds: kinds & place.request.kinds,
                is_part: true,
                stance: Stance::Question,
                ..place.request.clone()
            };
            let rest = self.ask(request, &format!("{} limits", place.hint));
            self.rule(place, place.origin, "enum", Test::Is(rest), "This choice is ruled out");
        }
        if values.is_empty() { Shape::Never } else { Shape::Choice(values) }
    }
}

//! Strings and numbers. Each tries a few likely values and keeps the first that the evaluator accepts.

use ajar_engine::json::{Kind, Tree, Value};

use super::{MAX_LENGTH, Sampler};
use crate::graph::{Bound, Node};

/// The longest of a schema's own examples that reads well in a payload.
const MAX_EXAMPLE_LENGTH: usize = 39;
/// There is one example of each format, so later variants do without it in order to differ.
const VARIANTS_WITH_FORMAT: usize = 3;
const FORMAT_EXAMPLES: [(&str, &str); 19] = [
    ("date-time", "2030-01-31T12:00:00Z"),
    ("date", "2030-01-31"),
    ("time", "12:00:00Z"),
    ("duration", "P1D"),
    ("email", "name@example.com"),
    ("idn-email", "name@example.com"),
    ("hostname", "example.com"),
    ("idn-hostname", "example.com"),
    ("ipv4", "192.0.2.1"),
    ("ipv6", "2001:db8::1"),
    ("uri", "https://example.com/"),
    ("uri-reference", "https://example.com/"),
    ("iri", "https://example.com/"),
    ("iri-reference", "https://example.com/"),
    ("uri-template", "https://example.com/{id}"),
    ("uuid", "00000000-0000-4000-8000-000000000000"),
    ("json-pointer", "/key"),
    ("relative-json-pointer", "0"),
    ("regex", "^a"),
];

impl Sampler<'_> {
    pub(super) fn string(&mut self, node: &Node, variant: usize) -> Option<Tree> {
        let length = Some(node.length().counts()).filter(|length| length.min <= MAX_LENGTH)?;
        let has_format = |name| variant < VARIANTS_WITH_FORMAT && node.formats().any(|own| own.value == name);
        let examples = FORMAT_EXAMPLES.into_iter().filter(|&(name, _)| has_format(name));
        let mut texts: Vec<_> = examples.map(|(_, example)| example.to_owned()).collect();
        let word = if variant == 0 { "text".to_owned() } else { format!("{variant}text") };
        texts.push(word.chars().cycle().take(word.len().max(length.min).min(length.max)).collect());
        for pattern in node.patterns() {
            texts.extend((0..3).filter_map(|more| self.matching(pattern.value, variant + more, length.min)));
        }
        self.first_valid(node, Kind::String, variant, texts.iter().map(|text| Tree::string(text)))
    }

    /// Tries a small number, then the multiples near each bound, then numbers between the bounds, then the bounds.
    pub(super) fn number(&mut self, node: &Node, variant: usize) -> Option<Tree> {
        let parsed = |bound: Bound| bound.limit.parse::<f64>().ok();
        let multiplied = |step, factor| if factor >= 1.0 || step == 1.0 { step * factor } else { step };
        let step = node.multiples().filter_map(parsed).fold(1.0, multiplied);
        let written = || node.lower_bound().into_iter().chain(node.upper_bound());
        let bounds: Vec<_> = written().filter_map(parsed).collect();
        let nth = (variant + 1) as f64;
        let mut values = vec![nth, nth * step];
        for bound in &bounds {
            let nearest = (bound / step).round();
            values.extend([nth - 1.0, 1.0 - nth, nth, -nth].map(|offset| (nearest + offset) * step));
        }
        values.extend(
            bounds.iter().flat_map(|from| bounds.iter().map(move |to| from + (to - from) / (nth + 1.0))),
        );
        // Rounding hides the error of binary arithmetic, which an exact `multipleOf` would see. Adding 0 unsigns a zero.
        let rounded = |value: f64| Tree::scalar(format!("{value:.12e}").parse().unwrap_or(value) + 0.0);
        let exact = written().map(|bound| Tree::scalar(bound.limit));
        self.first_valid(node, Kind::Integer, variant, values.into_iter().map(rounded).chain(exact))
    }

    /// The schema's own example if it has one of this kind, or else the first candidate that passes.
    fn first_valid(
        &mut self,
        node: &Node,
        kind: Kind,
        variant: usize,
        candidates: impl Iterator<Item = Tree>,
    ) -> Option<Tree> {
        let listed = node.annotations("examples").filter_map(|list| {
            let Value { tape, node } = list.value;
            Some(Value { tape, node: tape.items(node).next()? })
        });
        let examples =
            listed.chain(node.annotations("default").map(|default| default.value)).filter(|value| {
                let length = value.text().map_or(0, str::len);
                variant == 0 && value.kind() == kind && (1..=MAX_EXAMPLE_LENGTH).contains(&length)
            });
        examples.map(Tree::from).chain(candidates).find(|value| self.passes(node.parts(), value))
    }
}

//! Strings and numbers. Each tries a few likely values and keeps the first that the evaluator accepts.

use ajar_engine::{
    double,
    json::{Kind, NodeId, Tree},
    schema::{NumberTest, SchemaId},
};

use super::{MAX_LENGTH, Sampler};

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
    pub fn string(&mut self, chosen: &[SchemaId], variant: usize) -> Option<Tree> {
        let schema = self.schema;
        let rules = || chosen.iter().filter_map(|&id| schema.get(id).string.as_deref());
        let shortest = Some(rules().map(|rules| rules.length.min).max().unwrap_or(0))
            .filter(|&length| length <= MAX_LENGTH)?;
        let longest = rules().map(|rules| rules.length.max).min().unwrap_or(usize::MAX);
        let formats = FORMAT_EXAMPLES
            .iter()
            .filter(|(name, _)| chosen.iter().any(|&id| schema.keyword_text(id, "format") == *name));
        let word = if variant == 0 { "text".to_owned() } else { format!("{variant}text") };
        let mut texts: Vec<String> =
            formats.filter(|_| variant < 3).map(|format| format.1.to_owned()).collect();
        texts.push(word.chars().cycle().take(word.len().max(shortest).min(longest)).collect());
        for pattern in rules().filter_map(|rules| rules.pattern.as_ref()) {
            texts.extend((0..3).filter_map(|more| self.matching(pattern, variant + more, shortest)));
        }
        let candidates = texts.iter().map(|text| Tree::string(text));
        self.first_valid(chosen, Kind::String, variant, candidates.collect())
    }

    pub fn number(&mut self, chosen: &[SchemaId], variant: usize) -> Option<Tree> {
        let (mut bounds, mut step) = (Vec::new(), 1.0);
        for (id, rule) in
            chosen.iter().flat_map(|&id| self.schema.get(id).number.iter().map(move |rule| (id, rule)))
        {
            let written = self.schema.keyword_text(id, rule.keyword);
            match (rule.test, double::parse(written)) {
                (NumberTest::MultipleOf, Some(factor)) if factor >= 1.0 || step == 1.0 => step *= factor,
                (NumberTest::MultipleOf, _) | (_, None) => {}
                (_, Some(bound)) => bounds.push((bound, written)),
            }
        }
        let nth = (variant + 1) as f64;
        let mut values = vec![nth, nth * step];
        for (bound, _) in &bounds {
            let nearest = (bound / step).round();
            values.extend([nth - 1.0, 1.0 - nth, nth, -nth].map(|offset| (nearest + offset) * step));
        }
        values.extend(
            bounds
                .iter()
                .flat_map(|low| bounds.iter().map(move |high| low.0 + (high.0 - low.0) / (nth + 1.0))),
        );
        // Rounding hides the error of binary arithmetic, which an exact `multipleOf` would see.
        let rounded =
            |value: f64| Tree::scalar(double::parse(&format!("{value:.12e}")).unwrap_or(value) + 0.0);
        let exact = bounds.iter().map(|bound| Tree::scalar(bound.1));
        self.first_valid(
            chosen,
            Kind::Integer,
            variant,
            values.into_iter().map(rounded).chain(exact).collect(),
        )
    }

    /// The schema's own example if it has one of this kind, else the first candidate that passes.
    fn first_valid(
        &mut self,
        chosen: &[SchemaId],
        kind: Kind,
        variant: usize,
        candidates: Vec<Tree>,
    ) -> Option<Tree> {
        let examples = chosen.iter().filter(|_| variant == 0).flat_map(|&id| {
            let (tape, node) = (self.schema.tape(self.schema.get(id)), self.schema.get(id).location.node);
            let listed = tape.get(node, "examples").and_then(|examples| tape.items(examples).next());
            let reads_well =
                move |&value: &NodeId| tape.kind(value) == kind && (1..40).contains(&tape.text(value).len());
            listed
                .into_iter()
                .chain(tape.get(node, "default"))
                .filter(reads_well)
                .map(|value| Tree::copy(tape, value))
        });
        let candidates: Vec<_> = examples.chain(candidates).collect();
        candidates.into_iter().find(|value| self.passes(chosen, value))
    }
}

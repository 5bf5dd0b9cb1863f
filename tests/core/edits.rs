//! Edits of a schema's text in every style of YAML, and the reading back that guards them.

use ajar_engine::json::{Kind, NodeId, Notation, Tape, Tree, key_of};
use ajar_input::{reading::Reading, workspace::SchemaSource};
use ajar_jobs::{
    audit::audit,
    close::{Obstacle, close_schema},
    edit::{PatchBuilder, Refusal, apply_to_source},
};
use fastrand::Rng;
use serde_json::{Value, json};

use crate::{laws::seeds, support::source};

/// Random YAML, in every way of writing that an edit has to step around.
struct Yaml(Rng);

const INLINE_SCALARS: [&str; 14] = [
    "1",
    "~",
    "plain words",
    "'it''s'",
    "\"a\\n # b\"",
    "שלום\u{200f}",
    "wide\u{3000}",
    "😀",
    "a\u{2028}b",
    "!!str 7",
    "a:b",
    "a#b",
    "\"\\N\\x7f\"",
    "-1",
];

impl Yaml {
    fn document(seed: u64) -> String {
        let mut this = Self(Rng::with_seed(seed));
        let text =
            format!("{}{}", this.pick(&["", "", "---\n", "# top\n\n", "\u{feff}"]), this.mapping(0, 3));
        let text = match this.0.u8(0..6) {
            0 => text.trim_end().to_owned(),
            1 => text + "...\n",
            _ => text,
        };
        if this.0.u8(0..4) == 0 { text.replace('\n', "\r\n") } else { text }
    }

    /// Starts at the first key, and ends with a line break.
    fn mapping(&mut self, indent: usize, depth: usize) -> String {
        let entries = (0..self.0.usize(1..4)).map(|index| {
            let key = match self.0.u8(0..12) {
                0 => format!("'k {index}'"),
                1 => format!("\"é{index}\""),
                2 if indent > 0 => format!("&key k{index}"),
                3 if indent > 0 => format!("? k{index}\n{}", " ".repeat(indent)),
                _ => format!("k{index}"),
            };
            format!("{key}:{}", self.value(indent, depth, true))
        });
        Vec::from_iter(entries).join(&" ".repeat(indent))
    }

    fn sequence(&mut self, indent: usize, depth: usize) -> String {
        let items = (0..self.0.usize(1..3)).map(|_| match self.0.u8(0..if depth == 0 { 1 } else { 5 }) {
            0..=1 => format!("-{}", self.value(indent, depth, false)),
            2 => format!("- {}", self.sequence(indent + 2, depth - 1)),
            _ => format!("- {}", self.mapping(indent + 2, depth - 1)),
        });
        Vec::from_iter(items).join(&" ".repeat(indent))
    }

    /// What follows a colon or a dash.
    fn value(&mut self, indent: usize, depth: usize, has_key: bool) -> String {
        let inner = indent + self.0.usize(1..5);
        let (margin, anchor) = (" ".repeat(inner), self.pick(&["", "", "", "", " &anchor"]));
        let comment = self.pick(&["", "", " # note: - {", "  "]);
        let after = self.pick(&["", "", "", "\n", "# low\n", "\n\n          # deep\n"]);
        let written = match self.0.u8(0..if depth == 0 { 7 } else { 14 }) {
            0 | 1 => format!(" {}{comment}\n{after}", self.pick(&INLINE_SCALARS)),
            2 => format!("{comment}\n{after}"),
            3 => format!(
                " {}{comment}\n",
                self.pick(&["two\n lines", "'two\n lines'"]).replace("\n ", &format!("\n{margin}"))
            ),
            4..=6 => {
                let header = format!("{}{}", self.pick(&["|", ">"]), self.pick(&["", "-", "+"]));
                let lines =
                    self.pick(&["x\n", "x\n\n", "x  \n\n\n", "# x\n\n_y: 1\n", "x\n_  \n", "x\u{a0}\n"]);
                let empty = self.pick(&["", "\n"]);
                let content = if self.0.u8(0..8) == 0 {
                    empty.to_owned()
                } else {
                    format!("_{lines}").replace('_', &margin)
                };
                format!(" {header}{comment}\n{content}{}", self.pick(&["", "", "# low\n"]))
            }
            7 | 8 => format!(" {}{comment}\n{after}", self.flow(&margin, depth)),
            9 if has_key => format!("{comment}\n{}{}", " ".repeat(indent), self.sequence(indent, depth - 1)),
            9 | 10 => format!("{comment}\n{margin}{}", self.sequence(inner, depth - 1)),
            _ => format!("{comment}\n{margin}{}", self.mapping(inner, depth - 1)),
        };
        format!("{anchor}{written}")
    }

    fn flow(&mut self, margin: &str, depth: usize) -> String {
        let (is_mapping, gap) =
            (self.0.bool(), self.pick(&["", " ", "\n", " # c\n"]).replace('\n', &format!("\n{margin}")));
        let entries = Vec::from_iter((0..self.0.usize(0..3)).map(|index| {
            let value = if depth > 0 && self.0.bool() {
                self.flow(margin, depth - 1)
            } else {
                self.pick(&INLINE_SCALARS).to_owned()
            };
            match (is_mapping, self.0.u8(0..8)) {
                (true, 0) => format!("k{index}"),
                (true, 1) => format!("k{index}: "),
                (true, _) | (false, 0) => format!("k{index}: {value}"),
                (false, _) => value,
            }
        }));
        let comma = if entries.is_empty() { "" } else { self.pick(&["", "", ","]) };
        let inside = format!("{gap}{}{comma}{gap}", entries.join(&format!(", {gap}")));
        if is_mapping { format!("{{{inside}}}") } else { format!("[{inside}]") }
    }

    fn pick(&mut self, options: &[&'static str]) -> &'static str {
        options[self.0.usize(0..options.len())]
    }
}

fn yaml(text: &str) -> SchemaSource {
    SchemaSource { reading: Reading { schema: Some(Notation::Yaml), ..Reading::default() }, ..source(text) }
}

fn value_of(source: &SchemaSource) -> Value {
    let text = source.schema_text();
    assert_eq!(text.error, None, "{}", source.schema);
    serde_json::from_str(&text.tape().to_json(Tape::ROOT)).unwrap()
}

/// Makes random changes inside a value, both in the patch and in `expected`.
fn change(random: &mut Rng, tape: &Tape, node: NodeId, patch: &mut PatchBuilder, expected: &mut Value) {
    let new = json!({ "no": ["on", null, "\u{85}\u{2028}: #"] });
    let mut written = Tape::new(new.to_string());
    written.read_document().unwrap();
    let tree = Tree::copy(&written, Tape::ROOT);
    for (index, item) in tape.items(node).enumerate() {
        change(random, tape, item, patch, &mut expected[index]);
    }
    for member in tape.members(node) {
        let members = expected.as_object_mut().unwrap();
        match random.u8(0..12) {
            0 if node != Tape::ROOT => {
                patch.remove(member.key);
                members.remove(member.name);
            }
            1 => {
                patch.replace(member.value, &tree);
                members[member.name] = new.clone();
            }
            2 => {
                let (name, value) =
                    (format!("{} renamed", member.name), members.remove(member.name).unwrap());
                patch.rename(key_of(member.value), &name);
                members.insert(name, value);
            }
            3 if tape.kind(member.value) == Kind::Array => {
                patch.extend(node, member.name, &Tree::Array(vec![tree.clone()]));
                members[member.name].as_array_mut().unwrap().push(new.clone());
            }
            _ => change(random, tape, member.value, patch, &mut members[member.name]),
        }
    }
    if tape.kind(node) == Kind::Object && random.u8(0..3) == 0 {
        let name = random.choice(["additionalProperties", "yes", "a: b"]).unwrap();
        patch.add(node, name, &tree);
        expected[name] = new;
    }
}

#[test]
fn yaml_of_any_style_takes_any_edit() {
    let (mut edited, mut refused) = (0, Vec::new());
    for seed in seeds().flat_map(|seed| 4 * seed..4 * seed + 4) {
        let source = yaml(&Yaml::document(seed));
        let text = source.schema_text();
        // The parser refuses a few mixtures of flow styles.
        let Some(tool) = text.tools.first() else { continue };
        let (document, mut expected) = (text.document(tool), value_of(&source));
        let mut patch = PatchBuilder::new(&document);
        change(&mut Rng::with_seed(seed), &document.tape, Tape::ROOT, &mut patch, &mut expected);
        let Some(patch) = patch.finish() else { continue };
        match apply_to_source(&source, &patch) {
            Ok(after) => assert_eq!(value_of(&yaml(&after)), expected, "{}\nbecame\n{after}", source.schema),
            Err(refusal) => refused.push((source.schema.len(), seed, refusal, source.schema)),
        }
        edited += 1;
    }
    refused.sort_by_key(|refused| refused.0);
    assert!(edited > seeds().count(), "only {edited} documents were edited");
    assert!(
        refused.len() * 100 <= edited,
        "{} of {edited} were refused: {:#?}",
        refused.len(),
        &refused[..3]
    );
}

#[test]
fn closing_keeps_the_last_lines_of_a_block_scalar() {
    for (scalar, value) in
        [("|+\n      a\n\n\n", "a\n\n\n"), (">+\n\n", "\n"), ("|\n      a\n        \n", "a\n  \n")]
    {
        let text = format!("properties:\n  note:\n    const: {scalar}");
        let closed = close_schema(&source(&text), None).unwrap();
        assert_eq!(closed.text, format!("{text}additionalProperties: false\n"));
        assert_eq!(value_of(&source(closed.text))["properties"]["note"]["const"], value);
    }
}

#[test]
fn a_fix_that_would_change_more_than_it_says_is_refused() {
    // Removing the second `required` would bring the first to life.
    let source = source(r#"{"required": ["a"], "required": false}"#);
    let fix = audit(&source).findings.into_iter().find_map(|finding| finding.fix).unwrap();
    assert_eq!(apply_to_source(&source, &fix), Err(Refusal::ChangesOtherValues));
    assert_eq!(apply_to_source(&self::source("{}"), &fix), Err(Refusal::TextDiffers));
}

#[test]
fn closing_whose_result_does_not_read_back_is_reported_and_changes_nothing() {
    // A key added here would be nested deeper than a schema may be.
    let text = format!(
        r#"{}{{"properties": {{}}, "required": ["a"]}}{}"#,
        r#"{"items": "#.repeat(198),
        "}".repeat(198)
    );
    let closed = close_schema(&source(&text), None).unwrap();
    let reasons = Vec::from_iter(closed.left_open.iter().map(|open| open.reason));
    assert_eq!((closed.text, reasons), (text, vec![Obstacle::EditRefused]));
}

#[test]
fn a_keyword_that_gemini_s_sdk_left_null_is_filled_in() {
    let text = r#"{"type": "OBJECT", "properties": {"a": {"type": "STRING"}}, "additionalProperties": null}"#;
    assert_eq!(close_schema(&source(text), None).unwrap().text, text.replace("null", "false"));
}

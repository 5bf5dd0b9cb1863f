//! Closing an OpenAPI document, whose components use one another, with the evaluator as judge.

use ajar_engine::{
    mode::{Keys, Types},
    report::{Outcome, Verdict},
};
use ajar_input::workspace::{SchemaSource, Workspace};
use ajar_jobs::{
    audit::{Flaw, Severity, audit},
    close::{Closed, Obstacle, close_each, close_schema},
    work_budget::WorkBudget,
};
use ajar_session::{Session, scenario::Scenario};
use fastrand::Rng;
use serde_json::{Map, Value, json};

use crate::{
    laws::{lines, seeds},
    support::{column, source},
};

const NAMES: [&str; 5] = ["Order", "odd/name~", "with space é", "User", "Base"];
const KEYS: [&str; 4] = ["a", "b", "c", "kind"];
const INLINE: &str = "/paths/~1/schema";

fn pointer(name: &str) -> String {
    format!("/components/schemas/{}", name.replace('~', "~0").replace('/', "~1"))
}

fn to(name: &str) -> Value {
    json!({ "$ref": format!("#{}", pointer(name).replace(' ', "%20")) })
}

fn object(properties: Value) -> Value {
    json!({ "type": "object", "properties": properties })
}

fn document(schemas: Value) -> Value {
    json!({ "openapi": "3.1.0", "paths": {}, "components": { "schemas": schemas } })
}

fn close_all(text: &str) -> Closed {
    close_each(&Workspace::open(&source(text)), &mut WorkBudget::new(usize::MAX)).unwrap()
}

fn picking(name: &str, text: &str) -> SchemaSource {
    SchemaSource { tool: Some(name.to_owned()), ..source(text) }
}

fn outcomes(text: &str, name: &str, payloads: &[Value]) -> Vec<Outcome> {
    let columns = vec![column(Keys::AsWritten, Types::Strict)];
    let session = Session::run(Scenario {
        tool: Some(name.to_owned()),
        ..Scenario::new(text.to_owned(), lines(payloads), columns)
    });
    assert_eq!(session.summary().schema_errors, [], "{text}");
    session.outcomes().to_vec()
}

fn left_open(closed: &Closed) -> Vec<(&str, Obstacle)> {
    closed
        .left_open
        .iter()
        .map(|open| (open.place.pointer.trim_start_matches("/components/schemas/"), open.reason))
        .collect()
}

/// Random documents. They are written from the last component back, and only a child refers forward, so few loop.
struct Documents {
    random: Rng,
    /// The references that may be used in place so far.
    written: Vec<Value>,
}

impl Documents {
    fn document(seed: u64) -> Value {
        let mut this = Self { random: Rng::with_seed(seed), written: Vec::new() };
        let mut schemas = Vec::new();
        for name in NAMES.into_iter().rev() {
            let schema = this.schema(2);
            let parts = ["/properties/a", "/allOf/0", "/allOf/1", "/oneOf/0", "/anyOf/1", "/items", "/then"];
            let part =
                parts.into_iter().find(|part| schema.pointer(part).is_some() && this.random.u8(0..3) == 0);
            this.written.extend(
                part.map(|part| json!({ "$ref": format!("{}{part}", to(name)["$ref"].as_str().unwrap()) })),
            );
            this.written.extend([to(name), to(name)]);
            schemas.push((name.to_owned(), schema));
        }
        this.random.shuffle(&mut schemas);
        let mut document = document(Value::Object(Map::from_iter(schemas)));
        document["paths"]["/"] =
            json!({ "schema": if this.random.bool() { this.schema(1) } else { json!({}) } });
        document["openapi"] = json!(if seed.is_multiple_of(4) { "3.0.3" } else { "3.1.0" });
        document
    }

    fn schema(&mut self, depth: usize) -> Value {
        let mut schema = self.listing(depth);
        match self.random.usize(0..if depth == 0 { 1 } else { 16 }) {
            0..=4 => {}
            5 => return self.reference(),
            6 => schema.as_object_mut().unwrap().extend(self.reference().as_object().unwrap().clone()),
            7 | 8 => return json!({ "allOf": [self.reference(), schema] }),
            9 => return json!({ "anyOf": [self.reference(), { "type": "null" }] }),
            10 => return json!({ self.pick(&["anyOf", "oneOf"]): self.branches(depth) }),
            11 => schema[self.pick(&["allOf", "anyOf", "oneOf"])] = self.branches(depth),
            12 => (schema["if"], schema["then"]) = (self.part(depth), self.part(depth)),
            13 => schema["dependentSchemas"] = json!({ self.pick(&KEYS): self.part(depth) }),
            14 => schema[self.pick(&["not", "additionalProperties"])] = self.reference(),
            _ => schema["patternProperties"] = json!({ "^[ab]": self.reference() }),
        }
        schema
    }

    fn listing(&mut self, depth: usize) -> Value {
        let mut schema = object(json!({}));
        for _ in 0..self.random.usize(1..3) {
            schema["properties"][self.pick(&KEYS[..3])] =
                match self.random.usize(0..if depth == 0 { 5 } else { 8 }) {
                    0 | 1 => json!({}),
                    2 | 3 => self.child(),
                    4 => json!({ "items": self.child() }),
                    _ => self.schema(depth - 1),
                };
        }
        match self.random.usize(0..8) {
            0..=2 => {
                schema["properties"]["kind"] = json!({ "enum": [self.random.u8(0..3)] });
                schema["required"] = json!(["kind"]);
            }
            3 => {
                let key = self.pick(&KEYS);
                (schema["properties"][key], schema["required"]) = (json!({}), json!([key]));
            }
            _ => {}
        }
        schema
    }

    /// Two that differ: nothing passes a `oneOf` of equal branches, and the search for a witness there is slow.
    fn branches(&mut self, depth: usize) -> Value {
        let (first, second) = (self.part(depth), self.part(depth));
        json!([first, if second == first { self.listing(0) } else { second }])
    }

    /// Few refer forward, since a search for a witness may use up its whole allowance inside a recursion.
    fn child(&mut self) -> Value {
        if self.random.u8(0..12) == 0 { to(self.pick(&NAMES)) } else { self.reference() }
    }

    fn part(&mut self, depth: usize) -> Value {
        if self.random.u8(0..3) == 0 { self.schema(depth - 1) } else { self.reference() }
    }

    fn reference(&mut self) -> Value {
        self.random.choice(&self.written).cloned().unwrap_or_else(|| object(json!({ "c": {} })))
    }

    fn pick(&mut self, options: &[&'static str]) -> &'static str {
        options[self.random.usize(0..options.len())]
    }
}

fn payload(random: &mut Rng, depth: usize) -> Value {
    let mut payload = json!({});
    for key in ["a", "b", "c", "zz"] {
        if random.u8(0..if key == "zz" { 8 } else { 3 }) == 0 {
            payload[key] = match random.usize(0..if depth == 0 { 1 } else { 8 }) {
                0 => json!(null),
                1 => json!([self::payload(random, depth - 1)]),
                _ => self::payload(random, depth - 1),
            };
        }
    }
    if random.bool() {
        payload["kind"] = json!(random.u8(0..3));
    }
    payload
}

/// The document with a component that stands for the schema under `paths`, so that it can be judged too.
fn with_inline(text: &str) -> String {
    let mut document: Value = serde_json::from_str(text).unwrap();
    document["components"]["schemas"]["Inline"] = json!({ "$ref": format!("#{INLINE}") });
    document.to_string()
}

/// Panics if closing changed a verdict of `closed` anywhere, or if one of `asked` still leaks and is not reported.
fn check(text: &str, closed: &Closed, asked: &[&str], payloads: &[Value]) {
    let context = format!("\nbefore: {text}\nafter: {}\nleft open: {:?}", closed.text, left_open(closed));
    let (before, after) = (with_inline(text), with_inline(&closed.text));
    for name in NAMES.into_iter().chain(["Inline"]) {
        let schema = picking(name, &before).compile().unwrap();
        let pointers =
            Vec::from_iter((0..).zip(schema.subschemas()).map(|(id, _)| schema.place(id, &[]).pointer));
        // What is only extended is closed wherever it is used, so it excuses no other component.
        let is_reported = closed.left_open.iter().any(|open| match open.reason {
            Obstacle::Extended => open.place.pointer == pointer(name),
            _ => pointers.contains(&open.place.pointer),
        });
        let judged = outcomes(&before, name, payloads).into_iter().zip(outcomes(&after, name, payloads));
        for (payload, (was, is)) in payloads.iter().zip(judged) {
            let is_right = match was {
                Outcome::Slipped => {
                    is == Outcome::Rejected || (is == was && (is_reported || !asked.contains(&name)))
                }
                Outcome::Clean => is.verdict() == Verdict::Pass,
                // References that loop may leave no verdict.
                Outcome::Unknown => true,
                _ => is == was,
            };
            assert!(is_right, "{name}: {payload} was {was:?} and is {is:?}{context}");
        }
    }
}

#[test]
fn every_component_is_closed_exactly_or_reported() {
    let (mut documents, mut exact) = (0, 0);
    for seed in seeds().step_by(10) {
        let (text, mut random) = (Documents::document(seed).to_string(), Rng::with_seed(seed));
        let mut payloads = Vec::from_iter((0..80).map(|_| payload(&mut random, 2)));
        let closed = close_all(&text);
        let remaining =
            Vec::from_iter(NAMES.iter().flat_map(|name| audit(&picking(name, &closed.text)).findings));
        payloads.extend(
            remaining.iter().filter_map(|leak| serde_json::from_str::<Value>(leak.witness.as_ref()?).ok()),
        );
        check(&text, &closed, &NAMES, &payloads);
        let leaks = remaining.iter().any(|finding| finding.severity == Severity::Leak);
        assert!(!leaks || !closed.left_open.is_empty(), "a leak is not reported: {text}");
        let is_tangled = remaining.iter().any(|finding| finding.flaw == Flaw::TooTangled);
        let may_leak_unproved = is_tangled || closed.text.contains("$comment");
        assert!(
            leaks || may_leak_unproved || closed.left_open.is_empty(),
            "what is closed is reported: {text}"
        );
        assert!(!close_all(&closed.text).changed, "closing twice changed it: {text}");
        (documents, exact) = (documents + 1, exact + usize::from(closed.is_exact()));

        let name = NAMES[random.usize(0..NAMES.len())];
        check(&text, &close_schema(&picking(name, &text), None).unwrap(), &[name], &payloads);
        let one_object =
            audit(&picking(name, &text)).findings.into_iter().filter_map(|leak| leak.object).next_back();
        check(&text, &close_schema(&picking(name, &text), one_object).unwrap(), &[], &payloads);
    }
    // Most random documents ask about an object in an `if`, a `not` or a `oneOf`. This shows that some close whole.
    assert!(exact * 10 > documents, "{exact} of {documents} close exactly");
}

#[test]
fn a_base_stays_open_for_its_extensions_which_are_closed() {
    let sibling = json!({ "$ref": to("Base")["$ref"], "properties": { "extra": {} } });
    for extension in [sibling, json!({ "allOf": [to("Base"), object(json!({ "extra": {} }))] })] {
        let holder = object(json!({ "base": to("Base") }));
        let mut document =
            document(json!({ "Base": object(json!({ "id": {} })), "Wider": extension, "Holder": holder }));
        let closed = close_all(&document.to_string());
        assert_eq!((left_open(&closed), closed.is_exact()), (vec![("Base", Obstacle::Extended)], true));
        let payloads = [json!({ "id": 1, "extra": 1 }), json!({ "id": 1, "other": 1 })];
        assert_eq!(outcomes(&closed.text, "Wider", &payloads), [Outcome::Clean, Outcome::Rejected]);
        let payloads = [json!({ "base": { "id": 1 } }), json!({ "base": { "extra": 1 } })];
        assert_eq!(outcomes(&closed.text, "Holder", &payloads), [Outcome::Clean, Outcome::Rejected]);

        // It is a failure once the base is asked for by name, or an operation takes it as it is.
        let asked = close_schema(&picking("Base", &document.to_string()), None).unwrap();
        assert_eq!((left_open(&asked), asked.changed), (vec![("Base", Obstacle::NoPlace)], false));
        document["paths"]["/"] = json!({ "schema": to("Base") });
        assert_eq!(left_open(&close_all(&document.to_string())), [("Base", Obstacle::NoPlace)]);
    }
}

#[test]
fn branches_that_cannot_overlap_are_closed_where_they_are_written() {
    let pet = |kind: u8| json!({ "type": "object", "properties": { "kind": { "const": kind }, format!("key{kind}"): {} }, "required": ["kind"] });
    let before = document(json!({
        "Cat": pet(1),
        "Dog": pet(2),
        "Pet": { "oneOf": [to("Cat"), to("Dog")] },
        "Home": object(json!({ "cat": { "anyOf": [to("Cat"), { "type": "null" }] } })),
    }));
    let mut after = before.clone();
    for name in ["Cat", "Dog", "Home"] {
        after["components"]["schemas"][name]["additionalProperties"] = json!(false);
    }
    let closed = close_all(&before.to_string());
    assert_eq!((serde_json::from_str::<Value>(&closed.text).unwrap(), left_open(&closed)), (after, vec![]));
}

#[test]
fn what_a_broken_schema_builds_on_is_not_closed() {
    let broken = json!({ "allOf": [to("Base"), { "$ref": "elsewhere.json" }] });
    let text = document(json!({ "Base": object(json!({ "id": {} })), "Broken": broken })).to_string();
    assert_eq!(
        left_open(&close_schema(&picking("Base", &text), None).unwrap()),
        [("Base", Obstacle::NoPlace)]
    );
    assert!(close_each(&Workspace::open(&source(text)), &mut WorkBudget::new(usize::MAX)).is_err());
}

#[test]
fn the_files_of_every_component_are_asked_for_once() {
    let text = document(
        json!({ "First": {}, "Second": { "items": { "$ref": "parts/a.json" } }, "Third": { "$ref": "urn:absent" } }),
    );
    let mut requests = Vec::new();
    let workspace = Workspace::load(&source(text), |request| {
        requests.push((request.uri.to_owned(), request.relative_path.is_some()));
        let text = match request.relative_path? {
            "parts/a.json" => r#"{"$ref": "b.json"}"#,
            _ => r#"{"type": "string"}"#,
        };
        Some(text.to_owned())
    });
    let expected = [("parts/a.json", true), ("urn:absent", false), ("parts/b.json", true)];
    assert_eq!(requests, expected.map(|(uri, is_relative)| (uri.to_owned(), is_relative)));
    assert_eq!([0, 1, 2].map(|tool| workspace.compile(tool, None).is_ok()), [true, true, false]);
}

//! Seeded random schemas and payloads, over so few names and values that they often meet.

use fastrand::Rng;
use serde_json::{Map, Value, json};

const NAMES: [&str; 4] = ["a", "b", "kind", "x1"];
const TYPES: [&str; 7] = ["object", "array", "string", "integer", "number", "boolean", "null"];

pub struct Generator(pub Rng);

impl Generator {
    /// A 2020-12 schema. Its one definition refers to itself only below a key or item, so nothing loops.
    pub fn schema(&mut self) -> Value {
        let mut root = self.object_schema(3, true);
        root["$defs"] = json!({ "part": self.object_schema(2, false) });
        root
    }

    fn subschema(&mut self, depth: usize, may_refer: bool) -> Value {
        match self.0.usize(0..if depth == 0 { 8 } else { 16 }) {
            0..=3 => json!({ "type": self.pick(&TYPES) }),
            4 => json!({ "enum": [self.scalar(), self.pick(&NAMES)] }),
            5 => json!({ "type": ["integer", self.pick(&["string", "null", "array"])], "minimum": 1 }),
            6 if may_refer => json!({ "$ref": "#/$defs/part" }),
            6 => json!({ "const": self.value(1) }),
            7 => {
                [json!(true), json!({}), json!(false), json!({ "maxLength": 1 })][self.0.usize(0..4)].clone()
            }
            8 => {
                json!({ "type": "array", "items": self.subschema(depth - 1, true), "uniqueItems": self.0.bool() })
            }
            9 => json!({
                "prefixItems": [self.subschema(depth - 1, true)],
                self.pick(&["contains", "unevaluatedItems"]): self.subschema(depth - 1, true),
            }),
            10 => {
                json!({ self.pick(&["anyOf", "oneOf"]): [self.subschema(depth - 1, may_refer), self.subschema(depth - 1, may_refer)] })
            }
            _ => self.object_schema(depth - 1, may_refer),
        }
    }

    fn object_schema(&mut self, depth: usize, may_refer: bool) -> Value {
        let mut schema = json!({});
        for _ in 0..self.0.usize(1..5) {
            let inner = |this: &mut Self| this.object_schema(depth - 1, may_refer);
            let (keyword, value) = match self.0.usize(0..if depth == 0 { 11 } else { 18 }) {
                0..=4 => {
                    let member = |_| (self.pick(&NAMES).to_owned(), self.subschema(depth, true));
                    ("properties", Value::Object((0..2).map(member).collect()))
                }
                5 => ("type", json!("object")),
                6 => ("required", json!([self.pick(&NAMES)])),
                7 => (self.pick(&["additionalProperties", "unevaluatedProperties"]), json!(false)),
                8 => (self.pick(&["additionalProperties", "unevaluatedProperties"]), self.subschema(0, true)),
                9 => ("patternProperties", json!({ "^x": self.subschema(0, true) })),
                10 => match self.0.usize(0..3) {
                    0 if may_refer => ("$ref", json!("#/$defs/part")),
                    1 => (self.pick(&["minProperties", "maxProperties"]), json!(2)),
                    _ => ("dependentRequired", json!({ "a": ["b"] })),
                },
                11..=13 => (self.pick(&["allOf", "anyOf", "oneOf"]), json!([inner(self), inner(self)])),
                14 => {
                    let tagged =
                        |tag| json!({ "allOf": [inner(self)], "properties": { "kind": { "const": tag } } });
                    (["anyOf", "oneOf"][depth % 2], [json!("a"), json!(1)].map(tagged).into())
                }
                15 => {
                    schema["if"] = inner(self);
                    (self.pick(&["then", "else"]), inner(self))
                }
                16 => ("not", inner(self)),
                _ => ("dependentSchemas", json!({ self.pick(&NAMES): inner(self) })),
            };
            schema[keyword] = value;
        }
        schema
    }

    pub fn payload(&mut self) -> Value {
        self.object(2)
    }

    fn value(&mut self, depth: usize) -> Value {
        match self.0.usize(0..if depth == 0 { 1 } else { 10 }) {
            0..=4 => self.scalar(),
            5 => (0..self.0.usize(0..3)).map(|_| self.value(depth - 1)).collect(),
            6 => self.value(depth - 1).to_string().into(),
            _ => self.object(depth - 1),
        }
    }

    fn object(&mut self, depth: usize) -> Value {
        let members = (0..self.0.usize(0..4))
            .map(|_| (self.pick(&["a", "b", "kind", "x1", "zz"]).to_owned(), self.value(depth)));
        Value::Object(members.collect::<Map<_, _>>())
    }

    fn scalar(&mut self) -> Value {
        let texts = [
            "null",
            "true",
            "0",
            "1",
            "2.5",
            r#""1""#,
            r#"" 2""#,
            r#""true""#,
            r#""yes""#,
            r#""a""#,
            r#""{}""#,
        ];
        serde_json::from_str(self.pick(&texts)).unwrap()
    }

    fn pick(&mut self, options: &[&'static str]) -> &'static str {
        options[self.0.usize(0..options.len())]
    }
}

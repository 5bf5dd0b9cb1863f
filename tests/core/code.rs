//! Exported code as text: what it looks like, what it lists, and how it grows. `tests/code` runs it.

use ajar_engine::mode::{Keys, Types};
use ajar_jobs::{
    column::Column,
    export::code::{Code, CodeLossKind, Language, generate},
};
use serde_json::{Map, Value, json};

use crate::support::{column, source};

fn closed(schema: &Value, language: Language) -> Code {
    generate(&source(schema), language, &column(Keys::Closed, Types::Strict)).unwrap()
}

fn reference(name: impl std::fmt::Display) -> Value {
    json!({ "$ref": format!("#/$defs/{name}") })
}

#[test]
fn writes_what_a_person_would() {
    let shape =
        |kind| json!({ "type": "object", "properties": { "kind": { "const": kind } }, "required": ["kind"] });
    let schema = json!({
        "title": "draw shape",
        "type": "object",
        "properties": { "shape": { "oneOf": [reference("Box"), reference("Dot")], "description": "What to draw" } },
        "required": ["shape"],
        "$defs": { "Box": shape("box"), "Dot": shape("dot") },
    });
    let zod = closed(&schema, Language::Zod);
    assert!(
        zod.text.ends_with(
            "export const DrawShape = z.strictObject({\n  \
           shape: z.discriminatedUnion(\"kind\", [Box, Dot]).describe(\"What to draw\"),\n\
         });\nexport type DrawShape = z.infer<typeof DrawShape>;\n"
        ),
        "{}",
        zod.text
    );
    let pydantic = closed(&schema, Language::Pydantic);
    assert_eq!(pydantic.text.matches("extra=\"forbid\"").count(), 3);
    assert!(pydantic.text.contains("shape: Annotated[Box | Dot, Field(discriminator=\"kind\")]"));
    assert!(pydantic.text.rsplit("class ").next().unwrap().starts_with("DrawShape(BaseModel)"));
    assert_eq!([zod.losses, pydantic.losses], [[], []]);
}

#[test]
fn lists_each_loss_at_its_place() {
    let schema = json!({ "type": "object", "properties": {
        "a": { "type": "string", "pattern": "\\p{L}", "maxLength": 3 },
        "b": { "type": "string", "maxLength": 4 },
    } });
    let listed = |language| -> Vec<_> {
        let losses = closed(&schema, language).losses.into_iter();
        losses.map(|loss| (loss.place.pointer, loss.kind, loss.inherent)).collect()
    };
    let pattern =
        ("/properties/a/pattern".to_owned(), CodeLossKind::Pattern { pattern: "\\p{L}".to_owned() }, false);
    assert_eq!(listed(Language::Pydantic), std::slice::from_ref(&pattern));
    assert_eq!(listed(Language::PythonJsonschema), [pattern]);
    assert_eq!(listed(Language::Ajv), []);
    let unchecked = [
        ("", "additionalProperties"),
        ("/properties/a/maxLength", "maxLength"),
        ("/properties/a/pattern", "pattern"),
    ];
    assert_eq!(
        listed(Language::Typescript),
        unchecked.map(|(pointer, keyword)| (pointer.to_owned(), CodeLossKind::StaticType { keyword }, true))
    );
    let foreign =
        generate(&source(&schema), Language::Ajv, &Column::Runtime { runtime: "zod".to_owned() }).unwrap();
    assert_eq!(foreign.losses[0].kind, CodeLossKind::OtherLibrary { runtime: "zod".to_owned() });
}

#[test]
fn fixed_values_that_hash_alike_stay_apart() {
    let written = |schema| closed(&schema, Language::Typescript).text;
    let alike = json!({ "enum": [null, "null", "false", false, false] });
    assert_eq!(written(alike), "export type Payload = null | \"null\" | \"false\" | false;\n");
    let narrowed = json!({ "allOf": [{ "enum": [true, "on"] }, { "enum": ["true", "on"] }] });
    assert_eq!(written(narrowed), "export type Payload = \"on\";\n");
}

#[test]
fn a_key_named_like_an_attribute_of_the_metaclass_gets_an_alias() {
    let schema =
        json!({ "type": "object", "properties": { "mro": { "type": "boolean" } }, "required": ["mro"] });
    assert!(closed(&schema, Language::Pydantic).text.contains("mro_: bool = Field(alias=\"mro\")"));
}

/// Shapes that a careless generator would unfold, copy for each branch, or follow until its stack overflowed.
fn growing(size: usize) -> Vec<(&'static str, Value)> {
    let keyed = |make: &dyn Fn(usize) -> Value| -> Map<_, _> {
        (0..size).map(|at| (format!("d{at}"), make(at))).collect()
    };
    let chain = |make: &dyn Fn(Value, usize) -> Value| {
        let mut definitions = keyed(&|at| make(reference(format!("d{}", at + 1)), at));
        definitions.insert(format!("d{size}"), json!({ "type": "object", "properties": { "end": {} } }));
        json!({ "$ref": "#/$defs/d0", "$defs": definitions })
    };
    let tagged = |at: usize| json!({ "type": "object", "properties": { "kind": { "const": format!("k{at}") }, format!("own{at}"): {} }, "required": ["kind"] });
    let branches: Vec<_> = (0..size).map(tagged).collect();
    let keys = keyed(&|_| json!({ "type": "object", "properties": { "a": { "type": "string" } } }));
    vec![
        ("shared", chain(&|next, _| json!({ "type": "object", "properties": { "a": next, "b": next } }))),
        (
            "unions",
            chain(
                &|next, at| json!({ "anyOf": [next, { "const": at }, { "type": "array", "items": next }] }),
            ),
        ),
        ("extended", chain(&|next, at| json!({ "allOf": [next], "properties": { format!("k{at}"): next } }))),
        ("wide", json!({ "type": "object", "properties": keys })),
        ("branches", json!({ "oneOf": branches })),
        ("keys beside branches", json!({ "type": "object", "properties": keys, "oneOf": branches })),
    ]
}

#[test]
fn grows_in_step_with_the_schema() {
    for (name, schema) in growing(300) {
        for language in Language::ALL {
            let (input, output) = (schema.to_string().len(), closed(&schema, language).text.len());
            assert!(output < 40 * input, "{name} as {language:?}: {input} bytes became {output}");
        }
    }
}

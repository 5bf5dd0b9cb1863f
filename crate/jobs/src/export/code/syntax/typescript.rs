//! TypeScript, as Zod, Ajv and the static types are written in it.

use super::{PatternDialect, Syntax, TestWords};
use crate::{
    export::code::names::{is_identifier, string},
    predict::INHERITED_NAMES,
};

pub static TYPESCRIPT: Syntax = Syntax {
    indent: "  ",
    gap: "\n\n",
    brace_padding: " ",
    constants: &[],
    key,
    documentation,
    helpers: include_str!("helpers.ts.txt"),
    imports: &[],
    test_class_prefix: None,
    patterns: PatternDialect::JavaScript,
    tests: TestWords {
        and: "&&",
        or: "||",
        broken_operator: " {}\n",
        not: "!({})",
        not_compound: "!({})",
        equals: "===",
        among: ["", "[", "].some((known) => known === {})"],
        exactly_one: "{}.filter(Boolean).length === 1",
        is_multiple: "isMultiple",
        lacks_key: "!({} in value)",
        has_own_key: "Object.keys(value).includes({})",
        key_count: "Object.keys(value).length",
        key_matches: "{}.test(key)",
        every_key: "Object.keys(value).every((key) => {})",
        every_item: "value.every((item) => {})",
        item_count: "value.filter((item) => {}).length",
        unique_items: "new Set(value.map(canonical)).size === value.length",
    },
    has_integers: false,
    inherited_keys: INHERITED_NAMES,
};

fn key(name: &str) -> String {
    match name {
        // Written any other way, it would set the object's prototype.
        "__proto__" => "[\"__proto__\"]".to_owned(),
        _ if is_identifier(&name.replace('$', "_")) => name.to_owned(),
        _ => string(name),
    }
}

/// It ends with a line break.
fn documentation(_: &str, lines: &[String]) -> String {
    let text = lines.join("\n").replace("*/", "*\\/");
    match lines {
        [_] => format!("/** {text} */\n"),
        _ => format!("/**\n * {}\n */\n", text.replace('\n', "\n * ").replace(" \n", "\n")),
    }
}

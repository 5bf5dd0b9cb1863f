//! Python, as Pydantic and python-jsonschema are written in it.

use super::{Import, PatternDialect, Syntax, TestWords};
use crate::export::code::names::string;

pub static PYTHON: Syntax = Syntax {
    indent: "    ",
    gap: "\n\n\n",
    brace_padding: "",
    constants: &[("true", "True"), ("false", "False"), ("null", "None")],
    key: string,
    documentation,
    helpers: include_str!("helpers.py.txt"),
    imports: &[STANDARD_LIBRARY, PACKAGES],
    test_class_prefix: Some("Test"),
    patterns: PatternDialect::Python,
    tests: TestWords {
        and: "and",
        or: "or",
        broken_operator: "\n{} ",
        not: "not {}",
        not_compound: "not ({})",
        equals: "==",
        among: ["{} in ", "(", ")"],
        exactly_one: "{}.count(True) == 1",
        is_multiple: "is_multiple",
        lacks_key: "{} not in value",
        has_own_key: "{} in value",
        key_count: "len(value)",
        key_matches: "re.search({}, key) is not None",
        every_key: "all({} for key in value)",
        every_item: "all({} for item in value)",
        item_count: "sum({} for item in value)",
        unique_items: "len(set(map(canonical, value))) == len(value)",
    },
    has_integers: true,
    inherited_keys: &[],
};

const STANDARD_LIBRARY: &[Import] = &[
    Import { module: "datetime", names: "" },
    Import { module: "json", names: "" },
    Import { module: "re", names: "" },
    Import { module: "collections.abc", names: "Callable Hashable Iterator Sequence" },
    Import { module: "copy", names: "deepcopy" },
    Import { module: "fractions", names: "Fraction" },
    Import { module: "functools", names: "cache" },
    Import { module: "ipaddress", names: "IPv4Address" },
    Import { module: "typing", names: "Annotated Any Literal TypeVar Union cast" },
    Import { module: "uuid", names: "UUID" },
];

const PACKAGES: &[Import] = &[
    Import { module: "jsonschema", names: "" },
    Import { module: "pytest", names: "" },
    Import {
        module: "pydantic",
        names: "AfterValidator AnyUrl BaseModel BeforeValidator ConfigDict EmailStr Field RootModel TypeAdapter \
            ValidationError model_validator",
    },
    Import { module: "typing_extensions", names: "Self TypeAliasType" },
];

fn documentation(text: &str, lines: &[String]) -> String {
    let joined = lines.join("\n");
    match lines {
        _ if joined.contains('\\') || joined.contains("\"\"") || joined.ends_with('"') => string(text),
        [_] => format!("\"\"\"{joined}\"\"\""),
        _ => format!("\"\"\"{joined}\n\"\"\""),
    }
}

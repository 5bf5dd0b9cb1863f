//! Recognises Zod and Pydantic source that was given in place of a schema.

use ajar_engine::{fits, report::Problem};

/// The problem to report for such source, with the line that prints its schema. The code is only looked at.
pub fn recognise(text: &str) -> Option<Problem> {
    let last_name = |pattern: &str| {
        let pattern = ajar_engine::pattern::FixedPattern::new(pattern);
        text.lines().rev().find_map(|line| pattern.first_group(line).map(str::to_owned))
    };
    if fits!(
        text,
        r"(?:^|[=:(\n])\s*z\s*\.\s*(?:object|strictObject|looseObject|discriminatedUnion|union|array|record)\("
    ) {
        let name =
            last_name(r"^(?:export\s+)?(?:const|let|var)\s+(\w+)[^=\n]*=\s*z\b").unwrap_or("schema".into());
        return Some(Problem::SourceCode {
            library: "Zod",
            line: format!(
                "console.log(JSON.stringify(z.toJSONSchema({name}, {{ io: \"input\" }}), null, 2))"
            ),
        });
    }
    let name = last_name(r"^class\s+(\w+)\((?![^)]*Enum)")
        .or_else(|| last_name(r"^[ \t]+class\s+(\w+)\("))
        .filter(|_| text.contains("BaseModel"))?;
    Some(Problem::SourceCode {
        library: "Pydantic",
        line: format!("import json; print(json.dumps({name}.model_json_schema(), indent=2))"),
    })
}

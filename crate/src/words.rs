//! Messages from the catalogue that the page uses too.

use std::{collections::HashMap, sync::LazyLock};

use ajar_engine::{
    json::Notation,
    report::{Hint, Problem, SchemaError, SchemaPlace},
};
use ajar_input::{
    payloads::Account,
    reading::{HowRead, Wrapper},
};
use ajar_jobs::audit::Flaw;
use ajar_session::Summary;
use serde::Serialize;
use serde_json::{Value, json};

static CATALOGUE: LazyLock<HashMap<String, String>> = LazyLock::new(|| {
    let topics = [
        include_str!("../locales/en/audit.json"),
        include_str!("../locales/en/code.json"),
        include_str!("../locales/en/command.json"),
        include_str!("../locales/en/errors.json"),
        include_str!("../locales/en/export.json"),
        include_str!("../locales/en/logs.json"),
        include_str!("../locales/en/reading.json"),
        include_str!("../locales/en/runtimes.json"),
    ];
    let read = |topic| serde_json::from_str::<HashMap<_, _>>(topic).expect("the catalogue maps ids to text");
    topics.into_iter().flat_map(read).collect()
});

/// Fills each `{name}` in a message from `fields`. A list reads "a, b or c", or with `{name&}` "a, b and c".
pub fn say(id: &str, fields: &Value) -> String {
    let mut parts = CATALOGUE[id].split(['{', '}']);
    let mut out = parts.next().unwrap_or_default().to_owned();
    while let (Some(name), Some(after)) = (parts.next(), parts.next()) {
        let (name, last) = name.strip_suffix('&').map_or((name, "list.or"), |name| (name, "list.and"));
        let tick = if out.ends_with('`') { "`" } else { "" };
        let items = fields[name].as_array().map_or(std::slice::from_ref(&fields[name]), Vec::as_slice);
        for (index, item) in items.iter().enumerate() {
            match index {
                0 => {}
                _ if index + 1 == items.len() => out += &format!("{tick} {} {tick}", CATALOGUE[last]),
                _ => out += &format!("{tick}, {tick}"),
            }
            out += &item.as_str().map_or_else(|| item.to_string(), str::to_owned);
        }
        out += after;
    }
    out
}

/// The message for a count, which is written with commas.
pub fn counted(id: &str, count: usize) -> String {
    let digits = count.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    say(&format!("{id}.{}", if count == 1 { "one" } else { "other" }), &json!({ "count": groups.join(",") }))
}

/// What became of a text's records, in one line.
pub fn account(account: &Account, is_log: bool) -> String {
    let joined = |parts: Vec<String>| parts.join(&CATALOGUE["account.separator"]);
    let kinds = &account.skipped;
    let skipped = kinds.iter().map(|&(kind, count)| counted(&format!("skipped.{}", name(&kind)), count));
    let skipped = (!kinds.is_empty()).then(|| {
        let total = counted("account.skipped", kinds.iter().map(|kind| kind.1).sum());
        say("account.kinds", &json!({ "total": total, "kinds": joined(skipped.collect()) }))
    });
    let mut parts = vec![counted(if is_log { "account.calls" } else { "account.payloads" }, account.judged)];
    parts.extend((account.unjudged > 0).then(|| counted("account.unjudged", account.unjudged)));
    parts.extend((account.chunks > 0).then(|| counted("account.chunks", account.chunks)));
    parts.extend(skipped);
    say(
        "account.line",
        &json!({ "records": counted("account.records", account.records), "parts": joined(parts) }),
    )
}

/// What a text is that is no schema, and what to do next.
pub fn not_a_schema(file: &str, error: &SchemaError) -> String {
    let next = match &error.problem {
        Problem::SampleAsSchema { inferred } => {
            say("cli.inferred", &json!({ "schema": String::from_iter(inferred.lines().map(str::trim)) }))
        }
        Problem::MapAsSchema { .. } => say("cli.pickFromMap", &json!({})),
        _ => say("cli.readPlain", &json!({})),
    };
    format!("{} {next}", schema_error(file, error))
}

/// The message for a value whose `kind` names it within `section`.
pub fn tagged(section: &str, value: &impl Serialize) -> String {
    let fields = json!(value);
    match fields["cause"].as_str() {
        Some(cause) => say(&format!("syntax.{cause}"), &fields),
        None => say(&format!("{section}.{}", fields["kind"].as_str().unwrap_or_default()), &fields),
    }
}

pub fn problem(problem: &Problem) -> String {
    tagged("problem", problem)
}

pub fn with_hint(message: String, hint: Option<&Hint>) -> String {
    hint.map(|hint| format!("{message} {}", tagged("hint", hint))).unwrap_or(message)
}

pub fn flaw(flaw: &Flaw) -> String {
    match flaw {
        Flaw::InvalidSchema { problem: cause, hint } => with_hint(problem(cause), hint.as_ref()),
        Flaw::OpenObject { path } | Flaw::FreeFormObject { path } if path.is_empty() => {
            say(&format!("flaw.{}.root", name_of(flaw, "rule")), &json!({}))
        }
        _ => say(&format!("flaw.{}", name_of(flaw, "rule")), &json!(flaw)),
    }
}

pub fn schema_error(name: &str, error: &SchemaError) -> String {
    let pointer =
        if error.place.pointer.is_empty() { String::new() } else { format!("{}: ", error.place.pointer) };
    at(name, &error.place, &(pointer + &with_hint(problem(&error.problem), error.hint.as_ref())))
}

/// A message after its place, in the form that editors follow.
pub fn at(file: &str, place: &SchemaPlace, message: &str) -> String {
    format!(
        "{}:{}:{}: {message}",
        place.resource.as_deref().unwrap_or(file),
        place.range.line,
        place.range.column
    )
}

/// The name in one field of a value.
pub fn name_of(value: &impl Serialize, field: &str) -> String {
    name(&json!(value)[field])
}

/// As [`inert`], for a JSON document, whose line breaks and tabs can only be its layout.
pub fn inert_json(text: &str) -> String {
    let layout = ['\n', '\r', '\t'];
    text.split_inclusive(layout)
        .map(|piece| inert(piece.trim_end_matches(layout)) + &piece[piece.trim_end_matches(layout).len()..])
        .collect()
}

/// The name that a value has in a scenario or a report.
pub fn name(value: &impl Serialize) -> String {
    json!(value).as_str().unwrap_or_default().to_owned()
}

/// Escapes what a terminal would act on: control characters, and marks that reorder text. JSON stays the same JSON.
pub fn inert(text: &str) -> String {
    // Nearly all text is printable ASCII. With no early exit, this looks at many bytes at once.
    if text.bytes().fold(true, |is_plain, byte| is_plain & matches!(byte, b' '..=b'~')) {
        return text.to_owned();
    }
    let mut out = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '\0'..='\u{1f}'
            | '\u{7f}'..='\u{9f}'
            | '\u{61c}'
            | '\u{200e}'
            | '\u{200f}'
            | '\u{2028}'..='\u{202e}'
            | '\u{2066}'..='\u{2069}' => {
                out += &format!("\\u{:04x}", u32::from(character));
            }
            _ => out.push(character),
        }
    }
    out
}

/// The flag under which an unreadable text would read.
pub fn offer(how: &HowRead, file: &str, flag: &str) -> Option<String> {
    how.offer.map(|offer| say("cli.offer", &json!({ "name": file, "flag": flag, "notation": offer })))
}

/// Whatever was worked out about the texts, if they were not plain JSON, and what the runtimes make of the schema.
pub fn reading_notes(summary: &Summary, schema: &str, payloads: &str) -> Vec<String> {
    let mut notes = Vec::new();
    for (file, how) in [(schema, &summary.schema_read), (payloads, &summary.payloads_read)] {
        let mut read = say(&format!("notation.{}", name(&how.notation)), &json!({}));
        for id in how
            .wrapper
            .map(|wrapper| format!("wrapper.{}", name(&wrapper)))
            .into_iter()
            .chain(how.fenced.then(|| "reading.fenced".to_owned()))
        {
            read = say(&id, &json!({ "read": read }));
        }
        if how.notation != Notation::Json || how.fenced || how.wrapper.is_some() {
            notes.push(say("cli.readAs", &json!({ "name": file, "read": read })));
        }

        notes.extend(
            (how.unread_lines > 0)
                .then(|| format!("{file}: {}", counted("reading.unreadLines", how.unread_lines))),
        );
        notes.extend(how.yaml_words.iter().map(|word| {
            format!("{file}:{}:{}: {}", word.line, word.column, say("reading.yamlWord", &json!({})))
        }));
    }
    notes.extend(offer(&summary.payloads_read, payloads, "--payloads-as"));
    if summary.tools.len() > 1 && summary.payloads_read.wrapper != Some(Wrapper::Log) {
        notes.push(say("cli.picked", &json!({ "name": summary.tool })));
    }
    for runtime in summary.runtimes.iter().flatten() {
        let refusal = runtime
            .strict_ajv_refuses
            .as_ref()
            .map(|keyword| say("runtime.strictAjv", &json!({ "keyword": keyword })));
        let ignored =
            runtime.ignores.as_ref().map(|keyword| say("runtime.ignores", &json!({ "keyword": keyword })));
        notes.extend(
            refusal.into_iter().chain(ignored).filter(|note| !notes.contains(note)).collect::<Vec<_>>(),
        );
    }
    notes
}

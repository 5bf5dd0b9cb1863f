//! Adds payloads to a text in the way that it is written, so that everything in it reads as it did.

use ajar_engine::json::{Kind, Notation, Tape};

use super::Layout;

impl Layout {
    /// `payloads` are JSON, each on one line. Those that the text already has on a line are left out.
    pub fn append(&self, text: &str, payloads: &[String]) -> String {
        let last = self.data().next_back();
        let notation = self.reading.payloads.or(last.map(|last| last.notation)).unwrap_or(Notation::Json);
        let known: hashbrown::HashSet<_> = text
            .lines()
            .map(|line| {
                line.trim_start_matches("- ").trim_start_matches("--- ").trim_matches([' ', ',', ']'])
            })
            .collect();
        let spelt = payloads
            .iter()
            .map(|json| if notation == Notation::Python { as_python(json) } else { json.clone() });
        let end = text.trim_end().len();
        let (at, before, after) =
            match (last.map(|last| text[..last.span.end as usize].trim_end().len()), notation) {
                (Some(at), Notation::Yaml) if self.splits => (at, "\n- ", ""),
                (Some(at), _) if self.splits => (at, ",\n  ", ""),
                _ if self.fenced => (end, "\n```\n", "\n```"),
                (_, Notation::Yaml) => (end, "\n--- ", ""),
                _ => (end, "\n", ""),
            };
        let fresh = spelt.filter(|payload| !known.contains(payload.trim_end_matches(']')));
        let added: String = fresh.map(|payload| format!("{before}{payload}{after}")).collect();
        [&text[..at], if at == 0 { added.trim_start() } else { &added }, &text[at..]].concat()
    }
}

/// Python spells three values differently.
fn as_python(json: &str) -> String {
    let (mut tape, mut python) = (Tape::new(json), json.to_owned());
    if tape.read_document().is_ok() {
        for id in 0..tape.node_count() as u32 {
            let word = match (tape.kind(id), tape.boolean(id)) {
                (Kind::Null, _) => "None",
                (_, Some(true)) => "True",
                (_, Some(false)) => "False",
                _ => continue,
            };
            // Each is as long as the word that it replaces.
            python.replace_range(tape.node(id).span().bytes(), word);
        }
    }
    python
}

//! Changes to an object or array whose entries are set apart by commas: JSON, Python, and YAML's flow style.

use ajar_engine::json::NodeId;

use super::{Splice, block, entries, style::Style, targets::ContainerChanges};

pub fn change(style: &Style, container: NodeId, changes: &ContainerChanges, splices: &mut Vec<Splice>) {
    let (tape, span) = (style.tape, style.tape.node(container).span());
    let mut splice = |start, end, text: String| splices.push(Splice::new(container, start, end, text));
    let entries = entries(tape, container, &changes.removed_keys);
    let line_break = entries.last().and_then(|last| style.break_before(last.span.start));
    let separator = format!(",{}", line_break.unwrap_or(style.space));
    let added: Vec<_> = changes
        .added
        .iter()
        .map(|added| style.entry(added.name.as_deref(), &added.value, line_break))
        .collect();

    let lacks_braces = block::is_without_brackets(tape, container);
    if lacks_braces {
        splice(span.start, span.start, "{".to_owned());
    }
    match (entries.iter().position(|entry| !entry.is_removed), entries.first().zip(entries.last())) {
        (Some(first_kept), Some((first, last))) => {
            // Each removed entry takes a comma with it: the one after it at the front, and else the one before it.
            if first_kept > 0 {
                splice(first.span.start, entries[first_kept].span.start, String::new());
            }
            for pair in entries[first_kept..].windows(2).filter(|pair| pair[1].is_removed) {
                splice(pair[0].span.end, pair[1].span.end, String::new());
            }
            splice(
                last.span.end,
                last.span.end,
                added.iter().map(|entry| format!("{separator}{entry}")).collect(),
            );
        }
        (None, Some((first, last))) if !added.is_empty() => {
            splice(first.span.start, last.span.end, added.join(&separator));
        }
        _ => {
            // In YAML, an anchor or a tag may stand before the bracket.
            let bracket = tape.source()[span.bytes()].find(['{', '[', '(']).unwrap_or(0) as u32;
            splice(span.start + bracket + 1, span.end - 1, added.join(&separator));
        }
    }
    if lacks_braces {
        splice(span.end, span.end, "}".to_owned());
    }
}

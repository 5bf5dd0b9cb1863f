//! Finds another notation in which an unreadable text would read.

use ajar_engine::json::{Notation, Source, Tape};

use super::{Form, Layout, Loader, Record};
use crate::{notation, reading::Reading, routes::Schemas};

/// Of a longer text, only the lines within this many bytes are tried.
const TRIED_BYTES: usize = 1 << 20;

/// A notation in which every record reads as it was meant. `broken` is the first that does not read as it is.
pub fn offer(layout: &Layout, text: &Source, schemas: &dyn Schemas, broken: Record) -> Option<Notation> {
    let cut = text.as_bytes().get(..TRIED_BYTES).map(|start| memchr::memrchr(b'\n', start).unwrap_or(0));
    let tried = Source::from(
        text.get(..cut.unwrap_or(text.len())).filter(|tried| broken.span.end as usize <= tried.len())?,
    );
    let mut tape = Tape::new(tried.clone());
    let candidates: &[Notation] = match broken.form {
        Form::Text => &[Notation::Python],
        Form::Value(Notation::Json) if text[broken.span.bytes()].starts_with(['{', '[', '(']) => {
            match notation::may_be_flow_yaml(&tape.read_exactly(broken.span).err()?) {
                true => &[Notation::Python, Notation::Yaml],
                false => &[Notation::Python],
            }
        }
        Form::Value(Notation::Python | Notation::Yaml) if layout.reading.payloads.is_some() => {
            &[Notation::Json]
        }
        _ => &[],
    };
    candidates.iter().copied().find(|&notation| {
        let reading = Reading { payloads: Some(notation), ..layout.reading.clone() };
        let other = Layout::new(&tried, reading, true, schemas);
        let (mut loader, mut from, mut has_read_it) = (Loader::new(&other, &tried, schemas), 0, false);
        while let Some((record, is_sound)) = loader.parse_from(&mut tape, from) {
            from = record.span.end as usize;
            let is_value = matches!(record.form, Form::Value(_));
            if is_value && !(is_sound && (notation != Notation::Yaml || notation::is_plain_yaml(&tape))) {
                // The last record may only have been cut off here.
                return has_read_it && cut.is_some() && tried[from..].trim().is_empty();
            }
            has_read_it |=
                is_value && record.span.start < broken.span.end && record.span.end > broken.span.start;
        }
        has_read_it
    })
}

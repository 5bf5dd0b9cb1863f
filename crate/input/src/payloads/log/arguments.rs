//! A call's arguments as they were sent, and the ways in which models get them wrong.

use ajar_engine::{
    json::{Held, Kind, NodeId, Span, SyntaxCause, SyntaxError, Tape, abridge, skip_blank},
    report::Hint,
};

use crate::{
    notation::fence,
    payloads::{Content, Malformed, Payload, Target},
    routes::Schemas,
};

/// The most characters that are kept of a text that is not a value.
pub const SENT: usize = 400;

const THINK_END: &str = "</think>";

/// A string is read as JSON, unless the API `takes_objects` there.
pub fn read(tape: &mut Tape, value: NodeId, target: Target, takes_objects: bool) -> Payload {
    if tape.kind(value) != Kind::String {
        return Payload::of_value(tape, value, target);
    }
    if takes_objects {
        return Payload { malformed: encoded_twice(tape, value), ..Payload::of_value(tape, value, target) };
    }
    let mut held = tape.held(value);
    from_text(tape, &mut held, target)
}

/// The value that a string holds as JSON, or else the node itself.
pub fn parsed(tape: &mut Tape, node: NodeId) -> NodeId {
    let may_be_json = tape.kind(node) == Kind::String && tape.text(node).trim_start().starts_with(['{', '[']);
    may_be_json.then(|| tape.push_parsed(node)).flatten().unwrap_or(node)
}

/// The arguments of a call that gives none.
pub fn none(tape: &mut Tape, span: Span, target: Target) -> Payload {
    Payload::new(span, target, Content::Value(tape.push_object(&[] as &[(&str, _)], span)))
}

/// The payload that a text is meant to be, as JSON.
pub fn from_text(tape: &mut Tape, held: &mut Held, target: Target) -> Payload {
    let (whole, span) = (Span::new(0, held.text().len()), held.span());
    match tape.push_held(held, whole) {
        Ok(node) => Payload {
            malformed: encoded_twice(tape, node),
            ..Payload::new(span, target, Content::Value(node))
        },
        Err(error) => Payload {
            malformed: diagnose(tape, held, &error, matches!(target, Target::Call(_))),
            sent: Some(abridge(held.text(), SENT)),
            ..Payload::new(span, target, Content::Unreadable(error))
        },
    }
}

/// The value stays a string. It is the evaluator that converts it, in the modes that do.
fn encoded_twice(tape: &mut Tape, node: NodeId) -> Option<Box<Malformed>> {
    let holds_an_object =
        tape.string(node)?.trim_start().starts_with('{') && tape.push_parsed(node).is_some();
    holds_an_object.then_some(Malformed::new(Hint::EncodedTwice, None))
}

fn diagnose(
    tape: &mut Tape,
    held: &mut Held,
    error: &SyntaxError,
    is_a_call: bool,
) -> Option<Box<Malformed>> {
    let malformed = |how, meant| Some(Malformed::new(how, meant));
    let (start, end) = (skip_blank(held.text(), 0), held.text().len());
    match error.cause {
        SyntaxCause::Empty if is_a_call => {
            return malformed(Hint::EmptyArguments, none(tape, held.span(), Target::Picked).value());
        }
        SyntaxCause::TextAfterValue { .. } | SyntaxCause::CommaAfterValue => {
            let (_, first_end) = tape.push_held_from(held, start)?;
            let is_merged = held.text()[first_end..].trim_start_matches([',', ' ', '\n']).starts_with('{');
            if is_merged {
                return malformed(Hint::MergedCalls, None);
            }
        }
        _ => {}
    }
    let after = after_thinking(held.text());
    let within = match fenced(held.text(), after)[..] {
        [only] => only,
        [] if after > 0 => Span::new(after, end),
        _ => return None,
    };
    let how = if after > 0 { Hint::BehindThinkBlock } else { Hint::InFence };
    malformed(how, Some(tape.push_held(held, within).ok()?))
}

/// Where a text goes on after the model's thinking. Some servers leave the opening tag out.
pub fn after_thinking(text: &str) -> usize {
    text.find(THINK_END).map_or(0, |at| at + THINK_END.len())
}

/// The inside of each fence that starts like JSON, from the byte `from` on.
pub fn fenced(text: &str, from: usize) -> Vec<Span> {
    let inside = fence::parts(&text[from..]).into_iter().filter(|part| part.is_fenced);
    let spans = inside.map(|part| Span::new(from + part.span.start as usize, from + part.span.end as usize));
    spans.filter(|span| text[span.bytes()].trim_start().starts_with(['{', '['])).collect()
}

/// Python's tracers write the positional arguments, of which a tool has none, beside the keyword ones.
pub fn keywords(tape: &Tape, node: NodeId) -> Option<NodeId> {
    let positional = tape.get(node, "args").filter(|&list| tape.kind(list) == Kind::Array)?;
    tape.get(node, "kwargs").filter(|_| tape.items(positional).next().is_none())
}

/// The one key of the root value, if a tool does not declare it and the tool's arguments are inside it.
pub fn wrapping_key<'tape>(tape: &'tape Tape, schemas: &dyn Schemas, tool: usize) -> Option<&'tape str> {
    let mut members = tape.members(Tape::ROOT);
    let (only, None) = (members.next()?, members.next()) else { return None };
    let holds_them = match tape.string(only.value) {
        Some(text) => {
            let mut inner = Tape::new(text);
            inner.read_document().is_ok() && schemas.fits(tool, &inner, Tape::ROOT)
        }
        None => schemas.fits_with_a_key(tool, tape, only.value),
    };
    (holds_them && !schemas.declares(tool, only.name)).then_some(only.name)
}

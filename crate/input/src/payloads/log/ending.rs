//! Responses that ended before their answer was whole, and requests that got no response.

use ajar_engine::{
    json::{Kind, NodeId, Span, Tape, abridge},
    report::Problem,
};

use super::{
    Search, Sighting,
    arguments::SENT,
    fields::{Field, Fields, any_of, present, string},
    search::Place,
};
use crate::payloads::{Content, Payload, Target};

/// The most characters of an API's own words that a row repeats.
const REASON: usize = 200;

const TRUNCATED: [&str; 11] = [
    "length",
    "server_timeout",
    "compaction",
    "max_messages",
    "max_tokens",
    "model_context_window_exceeded",
    "continuation",
    "incomplete",
    "max_output_tokens",
    "budget_exceeded",
    "requires_continuation",
];
const REFUSED: [&str; 17] = [
    "content_filter",
    "content-filter",
    "refusal",
    "guardrail_intervened",
    "content_filtered",
    "safety",
    "recitation",
    "language",
    "blocklist",
    "prohibited_content",
    "spii",
    "model_armor",
    "escalation",
    "pup_limited_disabled",
    "image_safety",
    "image_prohibited_content",
    "image_recitation",
];
const FAILED: [&str; 14] = [
    "failed",
    "error",
    "other",
    "image_other",
    "no_image",
    "missing_thought_signature",
    "cancelled",
    "schema_enforcement_failed",
    "malformed_function_call",
    "unexpected_tool_call",
    "too_many_tool_calls",
    "malformed_response",
    "malformed_model_output",
    "malformed_tool_use",
];

/// Why a response did not end as it should.
#[derive(Clone, Debug)]
pub struct Ending(Problem);

impl Ending {
    /// Nothing for a reason such as `stop`, with which an answer ends as it should.
    pub fn named(name: &str) -> Option<Self> {
        if matches!(name, "stop" | "STOP" | "tool_calls" | "tool_use" | "end_turn" | "completed") {
            return None;
        }
        let is_listed = |names: &[&str]| names.iter().any(|known| known.eq_ignore_ascii_case(name));
        (is_listed(&TRUNCATED).then(|| Self::truncated(name)))
            .or_else(|| is_listed(&REFUSED).then(|| Self::refused(name)))
            .or_else(|| is_listed(&FAILED).then(|| Self::failed(name)))
    }

    pub fn truncated(reason: &str) -> Self {
        Self(Problem::Truncated { reason: abridge(reason, REASON) })
    }

    pub fn refused(reason: &str) -> Self {
        Self(Problem::Refused { reason: abridge(reason, REASON) })
    }

    pub fn failed(reason: &str) -> Self {
        Self(Problem::ResponseFailed { reason: abridge(reason, REASON) })
    }

    /// The text of a stream stops with no word from the API.
    pub fn unfinished() -> Self {
        Self(Problem::UnfinishedStream)
    }

    /// What an object says of how its response ended, and where it says so.
    pub fn of(tape: &Tape, fields: &Fields, place: Place) -> Option<(Self, NodeId)> {
        let words =
            |node: Option<NodeId>| Some((tape.string(node?).filter(|words| !words.is_empty())?, node?));
        let inner =
            |outer: &str, names: &[&str]| words(any_of(tape, present(tape, fields.node, outer)?, names));
        if let Some(refusal) = fields.get(Field::Refusal)
            && let Some((words, at)) = words(Some(refusal))
                .or_else(|| words(any_of(tape, refusal, &["blockReason", "block_reason"])))
        {
            return Some((Self::refused(words), at));
        }
        let has_content = fields
            .first(&[Field::Content, Field::Message, Field::Output, Field::Text, Field::Calls])
            .is_some();
        let reason = match fields.get(Field::Stop) {
            _ if !has_content && place.key != Some(Field::Choices) => None,
            Some(stop) => words(Some(stop)),
            None if is_a_response(tape, fields) => {
                let details = inner("incomplete_details", &["reason"])
                    .filter(|(reason, _)| Self::named(reason).is_some());
                details.or_else(|| words(fields.get(Field::Status)))
            }
            // LangChain keeps it one level down.
            None if fields.has(Field::Calls) => inner("response_metadata", &["finish_reason", "stop_reason"]),
            None => None,
        };
        let (ending, at) = reason.and_then(|(name, at)| Some((Self::named(name)?, at)))?;
        Some(match (&ending.0, inner("stop_details", &["explanation"])) {
            (Problem::Refused { .. }, Some((words, at))) => (Self::refused(words), at),
            _ => (ending, at),
        })
    }

    /// Turns a payload into the row that says so, which still shows what had been sent.
    pub fn cut(self, tape: &Tape, payload: &mut Payload) {
        payload.sent = payload.sent.take().or_else(|| payload.value().map(|node| tape.excerpt(node, SENT)));
        (payload.content, payload.malformed) = (self.0.into(), None);
    }
}

/// Whether its `status` is that of a model's response, and not of any other work that has steps or an output.
fn is_a_response(tape: &Tape, fields: &Fields) -> bool {
    let Some(items) = fields
        .get(Field::Output)
        .filter(|&items| fields.has(Field::Status) && tape.kind(items) == Kind::Array)
    else {
        return false;
    };
    any_of(tape, fields.node, &["object", "model", "incomplete_details"]).is_some()
        || tape.items(items).any(|item| {
            matches!(string(tape, item, "type"), Some("message" | "function_call" | "model_output"))
        })
}

impl Search<'_> {
    /// Applies what an object says of its ending to the payloads from `from` on, which are those inside it.
    pub(super) fn apply_ending(&mut self, fields: &Fields, place: Place, from: usize) {
        if let Some((ending, at)) = Ending::of(self.tape, fields, place) {
            return self.end_with(ending, self.tape.node(at).span(), place, from);
        }
        let Some(reason) = fields
            .string(self.tape, Field::Stop)
            .filter(|_| self.found.payloads.len() == from && place.chunk.is_none())
        else {
            return;
        };
        let promises_a_call =
            place.key == Some(Field::Choices) && matches!(reason, "tool_calls" | "function_call");
        let has_content = place.key == Some(Field::Choices) || fields.has(Field::Content);
        let owes_an_answer = self.schemas.routes().output.is_some()
            && has_content
            && matches!(reason, "stop" | "end_turn")
            && self.prose_after != Some(from);
        if promises_a_call || owes_an_answer {
            self.add(
                Payload::unjudged(self.tape.node(fields.node).span(), Problem::EmptyResponse),
                Sighting::default(),
                place,
            );
        }
    }

    /// Generation stops at the end, so whatever came before the last thing is whole, and stays to be judged.
    pub(super) fn end_with(&mut self, ending: Ending, span: Span, place: Place, from: usize) {
        let is_cut_short = matches!(ending.0, Problem::Truncated { .. } | Problem::UnfinishedStream);
        let last = self.found.payloads.len().checked_sub(1).filter(|&last| last >= from);
        if let Some(last) = last {
            let (payload, sighting) = (&mut self.found.payloads[last], &self.found.sightings[last]);
            let is_whole_call = payload.callee().is_some() && payload.value().is_some();
            match &payload.content {
                Content::Nothing(problem, _) if matches!(**problem, Problem::Refused { .. }) => return,
                _ if is_cut_short && is_whole_call && self.prose_after == Some(last + 1) => return,
                _ if is_whole_call && (sighting.is_complete || !is_cut_short) => {}
                _ => return ending.cut(self.tape, payload),
            }
        }
        self.add(Payload::new(span, Target::Picked, ending.0.into()), Sighting::default(), place);
    }

    /// Adds a row for an object that an API sent in place of a response.
    pub(super) fn failure(&mut self, fields: &Fields, place: Place) -> bool {
        let Some(at) = failure(self.tape, fields, place) else { return false };
        let words = self.tape.string(at).map_or_else(|| self.tape.excerpt(at, REASON), str::to_owned);
        let batch_id = place.batch_id.or_else(|| self.tape.get(fields.node, "key"));
        self.end_with(
            Ending::failed(&words),
            self.tape.node(at).span(),
            Place { batch_id, ..place },
            usize::MAX,
        );
        true
    }
}

/// The words of an API's error, or of a batch's row that has no response.
fn failure(tape: &Tape, fields: &Fields, place: Place) -> Option<NodeId> {
    let is_batch_result = place.key == Some(Field::Result) && place.batch_id.is_some();
    if is_batch_result && matches!(fields.label(tape), "expired" | "canceled") {
        return fields.get(Field::Type);
    }
    // Responses sends this in a stream, and a batch's row has the status of its request.
    if fields.kind(tape) == "error"
        && ["code", "param", "sequence_number"].iter().any(|name| tape.get(fields.node, name).is_some())
        && !fields.has(Field::Stamp)
    {
        return fields.get(Field::Message);
    }
    let status = place.batch_id.and_then(|_| tape.get(fields.node, "status_code"));
    if let Some(status) =
        status.filter(|&status| tape.kind(status) == Kind::Integer && !tape.text(status).starts_with('2'))
    {
        let words = ["body", "error", "message"]
            .iter()
            .try_fold(fields.node, |outer, name| present(tape, outer, name));
        return Some(words.unwrap_or(status));
    }
    let error = fields.get(Field::Error)?;
    let message =
        present(tape, error, "message").or_else(|| present(tape, tape.get(error, "error")?, "message"));
    let only_has = |names: &[&str]| {
        tape.members(fields.node)
            .all(|member| names.contains(&member.name) || tape.kind(member.value) == Kind::Null)
    };
    let is_from_an_api = message.is_some()
        && any_of(tape, error, &["type", "status", "code"]).is_some()
        && only_has(&["error", "type", "request_id", "key", "metadata"]);
    let is_batch_row =
        (is_batch_result || fields.has(Field::BatchId)) && present(tape, fields.node, "response").is_none();
    (is_from_an_api || is_batch_row).then(|| message.unwrap_or(error))
}

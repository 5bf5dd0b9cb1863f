//! The reasons that APIs give for a response that ended before its answer was whole.

#[derive(Clone, Copy)]
pub enum StopReason {
    Refused,
    Truncated,
    Failed,
}

const TRUNCATED: [&str; 8] = [
    "length",
    "max_tokens",
    "model_context_window_exceeded",
    "continuation",
    "incomplete",
    "max_output_tokens",
    "budget_exceeded",
    "requires_continuation",
];
const REFUSED: [&str; 16] = [
    "content_filter",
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
const FAILED: [&str; 9] = [
    "failed",
    "cancelled",
    "schema_enforcement_failed",
    "malformed_function_call",
    "unexpected_tool_call",
    "too_many_tool_calls",
    "malformed_response",
    "malformed_model_output",
    "malformed_tool_use",
];

impl StopReason {
    /// Nothing for a reason such as `stop`, with which an answer ends as it should.
    pub fn named(name: &str) -> Option<Self> {
        let lists = [(Self::Refused, &REFUSED[..]), (Self::Truncated, &TRUNCATED), (Self::Failed, &FAILED)];
        let is_listed = |names: &[&str]| names.iter().any(|known| known.eq_ignore_ascii_case(name));
        lists.into_iter().find_map(|(reason, names)| is_listed(names).then_some(reason))
    }
}

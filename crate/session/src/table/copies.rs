//! How a session comes by the copy of a schema that a provider's column judges with.

use ajar_engine::schema::Schema;
use ajar_jobs::export::provider::{Profile, copy_text};

/// Asks for one provider's copy of one tool's schema.
pub struct CopyRequest<'session> {
    /// The tool's position in the schema's text.
    pub tool: usize,
    pub schema: &'session Schema,
    /// Whether the schema is for JSON output, and not for a tool's arguments.
    pub is_output: bool,
    pub profile: &'session Profile,
}

/// Answers with the copy as JSON text, or with nothing if the provider can have none.
pub type CopyMaker = dyn Fn(CopyRequest) -> Option<String> + Send;

pub fn convert_directly(request: CopyRequest) -> Option<String> {
    copy_text(request.schema, request.profile, request.is_output)
}

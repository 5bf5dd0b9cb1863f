//! `ajar close`.

use std::io::{self, IsTerminal, Write};

use ajar_engine::json::Notation;
use ajar_input::workspace::Workspace;
use ajar_jobs::close::close_each;
use serde_json::json;

use crate::{
    Failure,
    options::WorkLimit,
    words::{self, inert, say},
};

/// Whether it was closed exactly.
pub fn close(
    out: &mut impl Write,
    file: &str,
    workspace: &Workspace,
    limit: WorkLimit,
) -> Result<bool, Failure> {
    let mut budget = limit.budget();
    let closed = close_each(workspace, &mut budget).map_err(|errors| Failure::schema(file, &errors))?;
    print_schema(out, &closed.text, workspace.text.how.notation)?;
    for open in &closed.left_open {
        let reason = say(&format!("obstacle.{}", words::name(&open.reason)), &json!({}));
        let message = say("cli.leftOpen", &json!({ "reason": reason }));
        eprintln!("ajar: {}", inert(&words::at(file, &open.place, &message)));
    }
    super::audit::skipped(file, &budget).map_or(Ok(closed.is_exact()), |message| Err(message.into()))
}

/// In JSON, an escape means the same as its character. In other notations it may not, so there characters are escaped
/// only for a terminal, which they could otherwise drive.
fn print_schema(out: &mut impl Write, text: &str, notation: Notation) -> io::Result<()> {
    let is_json = notation == Notation::Json;
    let escaped = (is_json || io::stdout().is_terminal()).then(|| words::inert_json(text));
    if !is_json && escaped.as_ref().is_some_and(|escaped| escaped != text) {
        eprintln!("ajar: {}", say("cli.escaped", &json!({})));
    }
    write!(out, "{}{}", escaped.as_deref().unwrap_or(text), if text.ends_with('\n') { "" } else { "\n" })
}

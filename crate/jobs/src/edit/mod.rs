//! Edits a schema's text in place. What is not touched stays byte for byte, and what is added follows the layout
//! around it.
//!
//! A job says what it wants changed in a [`Patch`], which holds keys and values and no text. [`apply`] is the only way
//! from a patch to a text, and it reads that text back and refuses it unless exactly those keys and values changed.

mod block;
mod brackets;
mod patch;
mod read_back;
mod style;
mod targets;

use std::cmp::Reverse;

use ajar_engine::{
    json::{NodeId, Span, Tape, value_of},
    report::plain_data,
};
use ajar_input::{schemas::SchemaText, workspace::SchemaSource};

use style::Style;
use targets::Targets;

pub use patch::{Patch, PatchBuilder};

plain_data! {
    /// Why an edit was not made.
    #[derive(Copy)]
    pub enum Refusal {
        /// The patch is not for this text.
        TextDiffers,
        /// The edited text would not be readable.
        BreaksText,
        /// The edited text would differ in more than the patch says.
        ChangesOtherValues,
    }
}

/// The text of the schema, or of the resource that the patch names, with the patch applied.
pub fn apply_to_source(source: &SchemaSource, patch: &Patch) -> Result<String, Refusal> {
    let text = source.text_of(patch.resource.as_deref()).ok_or(Refusal::TextDiffers)?;
    Ok(apply(&text, &[patch])?.tape().source().to_owned())
}

/// Applies patches that change different parts of one text, and returns the result as it reads.
pub fn apply(text: &SchemaText, patches: &[&Patch]) -> Result<SchemaText, Refusal> {
    let tape = text.tape();
    let targets = Targets::find(tape, patches).filter(|_| tape.is_editable).ok_or(Refusal::TextDiffers)?;
    let edited = text.read_again(&spliced(tape.source(), splices(tape, &targets))?);
    if edited.error.is_some() {
        return Err(Refusal::BreaksText);
    }
    if !read_back::has_only_these_changes(tape, &targets, edited.tape()) {
        return Err(Refusal::ChangesOtherValues);
    }
    Ok(edited)
}

/// Text to put in the place of a span.
struct Splice {
    span: Span,
    text: String,
    /// The value that it changes.
    node: NodeId,
}

impl Splice {
    fn new(node: NodeId, start: u32, end: u32, text: impl Into<String>) -> Self {
        Self { span: Span { start, end }, text: text.into(), node }
    }
}

fn splices(tape: &Tape, targets: &Targets) -> Vec<Splice> {
    let mut splices = Vec::new();
    for (&node, replacement) in &targets.replacements {
        let (style, span) = (Style::of(tape, replacement.schema), tape.node(node).span());
        let text = style.write(&replacement.value, style.line_break_at(span.start));
        splices.push(match replacement.key.and_then(|key| block::after_colon(tape, key, node)) {
            Some(start) => Splice::new(node, start, span.end, format!(" {text}")),
            None => Splice::new(node, span.start, span.end, text),
        });
    }
    for (&container, changes) in &targets.containers {
        let style = Style::of(tape, changes.schema);
        if block::is_without_brackets(tape, container) && !changes.is_inside_brackets {
            block::change(&style, container, changes, &mut splices);
        } else {
            brackets::change(&style, container, changes, &mut splices);
        }
    }
    splices
}

fn spliced(source: &str, mut splices: Vec<Splice>) -> Result<String, Refusal> {
    // Blocks of YAML may end at the same place, and then what is added to the innermost comes first.
    splices.sort_by_key(|splice| (splice.span.start, splice.span.end, Reverse(splice.node)));
    let (mut text, mut copied) = (String::with_capacity(source.len()), 0);
    for splice in splices {
        text += source.get(copied..splice.span.start as usize).ok_or(Refusal::BreaksText)?;
        text += &splice.text;
        copied = splice.span.end as usize;
    }
    Ok(text + source.get(copied..).ok_or(Refusal::BreaksText)?)
}

/// A member of an object, from its key to the end of its value, or an item of an array.
struct Entry {
    span: Span,
    value: NodeId,
    is_removed: bool,
}

fn entries(tape: &Tape, container: NodeId, removed_keys: &[NodeId]) -> Vec<Entry> {
    let span = |node: NodeId| tape.node(node).span();
    let members = tape.sent_keys(container).map(|key| Entry {
        span: Span { start: span(key).start, end: span(value_of(key)).end },
        value: value_of(key),
        is_removed: removed_keys.binary_search(&key).is_ok(),
    });
    let items = tape.items(container).map(|item| Entry { span: span(item), value: item, is_removed: false });
    members.chain(items).collect()
}

//! An OpenAPI document cut down to some of its components, so that work on those costs no more than they do.

use ajar_engine::json::{Builder, Kind, NodeId, SyntaxError, Tape, key_of, pointer_steps, value_of};

use crate::schemas::Tool;

/// The document with only these components, each at its own pointer and span.
pub fn with_components(whole: &Tape, kept: &[&Tool]) -> Result<Tape, SyntaxError> {
    let mut path = Vec::from_iter(
        kept.first().and_then(|tool| tool.entry.as_deref()).into_iter().flat_map(pointer_steps),
    );
    path.pop();
    let mut tape = whole.blank_copy();
    let mut builder = Builder::new(&mut tape);
    builder.open(Kind::Object, whole.node(Tape::ROOT).span())?;
    // The root's scalars may name a dialect or a base URI.
    for key in whole.keys(Tape::ROOT) {
        let value = value_of(key);
        if !whole.kind(value).is_container() {
            copy_member(&mut builder, whole, key)?;
        } else if path.first().is_some_and(|first| first == whole.text(key)) {
            let mut holder = Tape::ROOT;
            for inner in
                path.iter().map_while(|step| whole.get(holder, step).inspect(|&inner| holder = inner))
            {
                builder.key(whole.text(key_of(inner)), whole.node(key_of(inner)).span(), false);
                builder.open(Kind::Object, whole.node(inner).span())?;
            }
            kept.iter().try_for_each(|tool| copy_member(&mut builder, whole, key_of(tool.node)))?;
            path.iter().for_each(|_| _ = builder.close(None));
        }
    }
    builder.close(None);
    Ok(tape)
}

fn copy_member(builder: &mut Builder, from: &Tape, key: NodeId) -> Result<(), SyntaxError> {
    builder.key(from.text(key), from.node(key).span(), false);
    copy(builder, from, value_of(key))
}

fn copy(builder: &mut Builder, from: &Tape, value: NodeId) -> Result<(), SyntaxError> {
    let (kind, span) = (from.kind(value), from.node(value).span());
    if !kind.is_container() {
        builder.scalar(kind, from.text(value), span);
        return Ok(());
    }
    builder.open(kind, span)?;
    from.items(value).try_for_each(|item| copy(builder, from, item))?;
    from.sent_keys(value).try_for_each(|key| copy_member(builder, from, key))?;
    builder.close(Some(span.end));
    Ok(())
}

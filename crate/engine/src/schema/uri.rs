//! URI references, as `$id` and `$ref` use them.

use fluent_uri::{Uri, UriRef};
use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};

/// The base of a schema that names none. It lets `"$ref": "address.json"` find a resource of that name.
pub const DEFAULT_BASE: &str = "ajar:///";

/// What people write in a reference although a URI cannot hold it.
const ILLEGAL: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'"')
    .add(b'<')
    .add(b'>')
    .add(b'\\')
    .add(b'^')
    .add(b'`')
    .add(b'{')
    .add(b'|')
    .add(b'}');

/// A reference's address and its decoded fragment.
pub fn split(reference: &str) -> (&str, std::borrow::Cow<'_, str>) {
    let (address, fragment) = reference.split_once(['#']).unwrap_or((reference, ""));
    (
        address,
        if fragment.bytes().any(|byte| byte == b'%') {
            percent_decode_str(fragment).decode_utf8_lossy()
        } else {
            fragment.into()
        },
    )
}

/// The normal absolute form of `address`, which has no fragment.
pub fn resolve(base: &str, address: &str) -> Option<String> {
    let address = utf8_percent_encode(address.trim(), ILLEGAL).to_string();
    let resolved = UriRef::parse(address.as_str()).ok()?.resolve_against(&Uri::parse(base).ok()?).ok()?;
    Some(resolved.normalize().into_string())
}

/// An absolute URI as its author would know it.
pub fn display(uri: &str) -> &str {
    uri.strip_prefix(DEFAULT_BASE).unwrap_or(uri)
}

/// A JSON Pointer as a URI's fragment.
pub fn fragment(pointer: &str) -> String {
    const RESERVED: &AsciiSet = &ILLEGAL.add(b'%').add(b'#').add(b'[').add(b']');
    format!("#{}", utf8_percent_encode(pointer, RESERVED))
}

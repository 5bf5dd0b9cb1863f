//! What JavaScript libraries share: `JSON.parse`, objects, and the conversions between types of ECMA-262.

use ajar_engine::{
    double, fits,
    json::{Kind, NodeId, Tape},
    schema::behaviour::PayloadBehaviour,
};

use super::library::round;

/// `JSON.parse` reads every number as a double, and `__proto__` is no ordinary key.
pub const PARSER: PayloadBehaviour = PayloadBehaviour {
    number: round,
    is_unknown_key: |tape, key| tape.text(key) == "__proto__",
    keeps_root_scalar: false,
};

/// Names that every object seems to have.
pub const INHERITED_NAMES: &[&str] = &[
    "__proto__",
    "constructor",
    "toString",
    "toLocaleString",
    "valueOf",
    "hasOwnProperty",
    "isPrototypeOf",
    "propertyIsEnumerable",
    "__defineGetter__",
    "__defineSetter__",
    "__lookupGetter__",
    "__lookupSetter__",
];

/// `String(value)`. Nothing for an object with a `toString` of its own, for which it throws.
pub fn string(tape: &Tape, node: NodeId) -> Option<String> {
    Some(match tape.kind(node) {
        Kind::Integer | Kind::Decimal => double::to_text(double::parse(tape.text(node))?),
        Kind::Object if tape.get(node, "toString").is_some() => return None,
        Kind::Object => "[object Object]".to_owned(),
        Kind::Array => {
            let item =
                |item| if tape.kind(item) == Kind::Null { Some(String::new()) } else { string(tape, item) };
            tape.items(node).map(item).collect::<Option<Vec<_>>>()?.join(",")
        }
        _ => tape.text(node).to_owned(),
    })
}

/// `Number(value)`.
pub fn number(tape: &Tape, node: NodeId) -> f64 {
    if matches!(tape.kind(node), Kind::Null | Kind::Boolean) {
        return f64::from(tape.boolean(node) == Some(true));
    }
    let Some(text) = string(tape, node) else { return f64::NAN };
    let text =
        text.trim_matches(|next: char| (next.is_whitespace() && next != '\u{85}') || next == '\u{feff}');
    let radix = match text.get(..2).map(str::to_ascii_lowercase).as_deref() {
        Some("0x") => 16,
        Some("0o") => 8,
        Some("0b") => 2,
        _ if text.is_empty() => return 0.0,
        _ if fits!(text, r"^[+\-]?(?:Infinity|(?:\d+\.?\d*|\.\d+)(?:[eE][+\-]?\d+)?)$") => {
            return double::parse(text).unwrap_or(f64::NAN);
        }
        _ => return f64::NAN,
    };
    u128::from_str_radix(&text[2..], radix)
        .ok()
        .filter(|_| !text[2..].starts_with('+'))
        .map_or(f64::NAN, |value| value as f64)
}

/// `Boolean(value)`.
pub fn boolean(tape: &Tape, node: NodeId) -> bool {
    match tape.kind(node) {
        Kind::String => !tape.text(node).is_empty(),
        kind => kind.is_container() || number(tape, node) != 0.0,
    }
}

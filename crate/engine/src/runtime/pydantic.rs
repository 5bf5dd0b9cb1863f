//! What Pydantic's lax mode makes of a JSON scalar where another type is wanted.

use Parsed::{Is, Refused, Unknown};

use crate::{
    double, fits,
    json::{Decimal, Kind, NodeId, Tape},
};

/// What a value comes to.
#[derive(PartialEq)]
pub enum Parsed {
    /// This JSON.
    Is(String),
    Refused,
    Unknown,
}

pub fn integer(tape: &Tape, node: NodeId) -> Parsed {
    let text = if tape.kind(node).is_container() { "" } else { tape.text(node) };
    match tape.kind(node) {
        Kind::Boolean => Is(u8::from(text == "true").to_string()),
        Kind::Decimal if Decimal::parse(text).is_integer() => match double::parse(text) {
            Some(value) if value.abs() < 1e15 => Is((value as i64).to_string()),
            _ => Unknown,
        },
        Kind::String if fits!(text.trim(), r"^[+\-]?\d+(?:_\d+)*(?:\.0+)?$") && text.len() < 100 => {
            let plain = text.trim().split('.').next().unwrap_or_default().replace(['_', '+'], "");
            let (sign, digits) = plain.split_at(usize::from(plain.starts_with('-')));
            Is(match digits.trim_start_matches('0') {
                "" => "0".to_owned(),
                digits => format!("{sign}{digits}"),
            })
        }
        Kind::String
            if fits!(text.trim(), r"^[+\-\d_]*\d[\d_]*(?:\.0*)?$")
                && !fits!(text.trim(), r"^[+\-]?[1-9]\d*-") =>
        {
            Unknown
        }
        _ => Refused,
    }
}

pub fn float(tape: &Tape, node: NodeId) -> Parsed {
    let text = match tape.kind(node) {
        Kind::Boolean => return integer(tape, node),
        Kind::String => tape.text(node).trim(),
        _ => return Refused,
    };
    let plain =
        if fits!(text, r"^[+\-]?\d+(?:_\d+)+(?:\.\d+)?$") { text.replace('_', "") } else { text.to_owned() };
    match double::parse(&plain) {
        Some(value) if value.is_finite() => Is(double::to_text(value)),
        // It takes "NaN" and "inf", which no JSON can deliver.
        Some(_) => Unknown,
        None if double::parse(&plain.replace('_', "")).is_some() => Unknown,
        None => Refused,
    }
}

pub fn boolean(tape: &Tape, node: NodeId) -> Parsed {
    let word = match tape.kind(node) {
        Kind::String => tape.text(node).to_ascii_lowercase(),
        kind if kind.is_number() => double::parse(tape.text(node)).map(double::to_text).unwrap_or_default(),
        _ => return Refused,
    };
    match word.as_str() {
        "1" | "on" | "t" | "true" | "y" | "yes" => Is("true".to_owned()),
        "0" | "off" | "f" | "false" | "n" | "no" => Is("false".to_owned()),
        _ => Refused,
    }
}

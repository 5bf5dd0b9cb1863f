//! The conversion table of Pydantic's lax mode.

use ajar_engine::{
    double, fits,
    json::{Decimal, Kind, NodeId, Tape},
    schema::behaviour::{Converted, Converter, Decision, Exactness, Reason},
};

use crate::predict::Surprise;

pub fn conversion(wanted: &str) -> Option<Converter> {
    match wanted {
        "integer" => Some(to_integer),
        "number" => Some(to_float),
        "boolean" => Some(to_boolean),
        _ => None,
    }
}

fn to_integer(tape: &Tape, node: NodeId) -> Converted {
    let text = if tape.kind(node).is_container() { "" } else { tape.text(node) };
    match tape.kind(node) {
        Kind::Integer => Decision::Accept.into(),
        Kind::Boolean => from_boolean(text),
        Kind::Decimal if Decimal::parse(text).is_integer() => match double::parse(text) {
            Some(value) if value.abs() < 1e15 => converted((value as i64).to_string()),
            _ => unknown(),
        },
        Kind::String if fits!(text.trim(), r"^[+\-]?\d+(?:_\d+)*(?:\.0+)?$") && text.len() < 100 => {
            let plain = text.trim().split('.').next().unwrap_or_default().replace(['_', '+'], "");
            let (sign, digits) = plain.split_at(usize::from(plain.starts_with('-')));
            converted(match digits.trim_start_matches('0') {
                "" => "0".to_owned(),
                digits => format!("{sign}{digits}"),
            })
        }
        // It takes some other mixes of signs, digits and underscores, but never a date.
        Kind::String
            if fits!(text.trim(), r"^[+\-\d_]*\d[\d_]*(?:\.0*)?$")
                && !fits!(text.trim(), r"^[+\-]?[1-9]\d*-") =>
        {
            unknown()
        }
        _ => Decision::WrongType.into(),
    }
}

pub fn to_float(tape: &Tape, node: NodeId) -> Converted {
    let text = match tape.kind(node) {
        Kind::Integer | Kind::Decimal => return Decision::Accept.into(),
        Kind::Boolean => return from_boolean(tape.text(node)),
        Kind::String => tape.text(node).trim(),
        _ => return Decision::WrongType.into(),
    };
    let plain =
        if fits!(text, r"^[+\-]?\d+(?:_\d+)+(?:\.\d+)?$") { text.replace('_', "") } else { text.to_owned() };
    match double::parse(&plain) {
        Some(value) if value.is_finite() => converted(double::to_text(value)),
        // It takes "NaN" and "inf", which no JSON can deliver.
        Some(_) => unknown(),
        None if double::parse(&plain.replace('_', "")).is_some() => unknown(),
        None => Decision::WrongType.into(),
    }
}

fn to_boolean(tape: &Tape, node: NodeId) -> Converted {
    let word = match tape.kind(node) {
        Kind::Boolean => return Decision::Accept.into(),
        Kind::String => tape.text(node).to_ascii_lowercase(),
        Kind::Integer | Kind::Decimal => {
            double::parse(tape.text(node)).map(double::to_text).unwrap_or_default()
        }
        _ => return Decision::WrongType.into(),
    };
    match word.as_str() {
        "1" | "on" | "t" | "true" | "y" | "yes" => converted("true".to_owned()),
        "0" | "off" | "f" | "false" | "n" | "no" => converted("false".to_owned()),
        _ => Decision::WrongType.into(),
    }
}

fn from_boolean(text: &str) -> Converted {
    converted(u8::from(text == "true").to_string()).with_note(Surprise::PydanticBoolean)
}

fn converted(json: String) -> Converted {
    Converted::from(Decision::Replace(json))
        .with_exactness(Exactness::Converted)
        .with_note(Surprise::PydanticLax)
}

fn unknown() -> Converted {
    Decision::Unknown(Reason::Value).into()
}

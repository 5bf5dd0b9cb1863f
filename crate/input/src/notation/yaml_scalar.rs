//! What a plain YAML scalar means, which differs between versions 1.1 and 1.2.

use ajar_engine::{
    fits,
    json::{Kind, SyntaxCause, Tape},
};

use crate::reading::YamlVersion;

/// As PyYAML reads them, which leaves out the specification's `y` and `n`.
pub fn old_boolean(text: &str) -> Option<bool> {
    match text {
        "yes" | "Yes" | "YES" | "on" | "On" | "ON" => Some(true),
        "no" | "No" | "NO" | "off" | "Off" | "OFF" => Some(false),
        _ => None,
    }
}

/// A plain scalar's kind and JSON, or nothing if it is a string.
pub fn resolve(text: &str, version: YamlVersion) -> Result<Option<(Kind, String)>, SyntaxCause> {
    let is_old = version == YamlVersion::V1_1;
    let (sign, unsigned) =
        (if text.starts_with('-') { "-" } else { "" }, text.trim_start_matches(['+', '-']).replace('_', ""));
    let in_radix = |digits: &str, radix| {
        let value = u128::from_str_radix(digits, radix).map_err(|_| SyntaxCause::HugeNumber)?;
        Ok(Some((Kind::Integer, format!("{sign}{value}"))))
    };
    let is_decimal = match is_old {
        true => fits!(
            text,
            r"^(?:[+\-]?(?:0|[1-9][\d_]*|\d[\d_]*\.[\d_]*(?:[eE][+\-]\d+)?)|\.\d[\d_]*(?:[eE][+\-]\d+)?)$"
        ),
        false => fits!(text, r"^[+\-]?(?:\.\d+|\d+(?:\.\d*)?)(?:[eE][+\-]?\d+)?$"),
    };
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Ok(Some((Kind::Null, "null".to_owned()))),
        "true" | "True" | "TRUE" | "false" | "False" | "FALSE" => {
            Ok(Some((Kind::Boolean, text.to_ascii_lowercase())))
        }
        _ if is_old && old_boolean(text).is_some() => {
            Ok(old_boolean(text).map(|value| (Kind::Boolean, value.to_string())))
        }
        _ if !text.starts_with(|first: char| first.is_ascii_digit() || "+-.".contains(first)) => Ok(None),
        _ if is_decimal => decimal(sign, &unsigned).map(Some),
        _ if fits!(text, r"^(?:[+\-]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN))$") => {
            Err(SyntaxCause::NotFinite { found: text.to_owned() })
        }
        _ if !is_old && fits!(text, r"^0o[0-7]+$") => in_radix(&unsigned[2..], 8),
        _ if fits!(text, r"^0x\p{AHex}+$") || (is_old && fits!(text, r"^[+\-]?0x\p{AHex}[\p{AHex}_]*$")) => {
            in_radix(&unsigned[2..], 16)
        }
        _ if is_old && fits!(text, r"^[+\-]?0b[01][01_]*$") => in_radix(&unsigned[2..], 2),
        _ if is_old && fits!(text, r"^[+\-]?0[0-7_]+$") => in_radix(&unsigned, 8),
        _ if is_old && fits!(text, r"^[+\-]?[1-9]\d{0,9}(?::[0-5]?\d){1,4}$") => {
            let value =
                unsigned.split(':').fold(0, |value, part| value * 60 + part.parse::<u64>().unwrap_or(0));
            Ok(Some((Kind::Integer, format!("{sign}{value}"))))
        }
        _ => Ok(None),
    }
}

/// Respells `007`, `1.` and `.5` as JSON has them.
fn decimal(sign: &str, unsigned: &str) -> Result<(Kind, String), SyntaxCause> {
    let (mantissa, exponent) = unsigned.split_at(unsigned.find(['e', 'E']).unwrap_or(unsigned.len()));
    let (whole, fraction) = mantissa.split_at(mantissa.find('.').unwrap_or(mantissa.len()));
    let json = format!(
        "{sign}{:0>1}{fraction}{}{exponent}",
        whole.trim_start_matches('0'),
        if fraction == "." { "0" } else { "" }
    );
    let mut number = Tape::new(json.as_str());
    number.read_document().map_err(|error| error.cause)?;
    Ok((number.kind(Tape::ROOT), json))
}

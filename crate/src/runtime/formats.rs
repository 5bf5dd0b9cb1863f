//! The Zod and Pydantic types that a `format` stands for. Plain cases are predicted, and the rest are unknown.

use super::pydantic::Parsed::{self, Is, Refused, Unknown};
use crate::{
    format::{Format, fits},
    json::quote,
};

const CLOCK: &str = r"(?:[01]\d|2[0-3]):[0-5]\d";

fn is_valid(format: &str, text: &str) -> bool {
    Format::named(format).is_some_and(|format| format.accepts(text))
}

/// Whether `z.email()`, `z.uuid()`, `z.url()`, `z.ipv4()` or `z.iso.date()`, `datetime()` or `time()` takes a string.
pub fn zod(format: &str, text: &str) -> Option<bool> {
    match format {
        "date" | "ipv4" => Some(is_valid(format, text)),
        "time" => Some(fits!(text, "^", CLOCK, r"(?::[0-5]\d(?:\.\d+)?)?$")),
        // By default it takes no offset but `Z`.
        "date-time" => Some(text.split_once('T').is_some_and(|(date, time)| {
            is_valid("date", date) && fits!(time, "^", CLOCK, r":[0-5]\d(?:\.\d+)?Z$")
        })),
        "uuid" => Some(is_valid(format, text) && fits!(text, r"^(?:.{14}[1-8].{4}[89abAB]|[0\-]+$|[f\-]+$)")),
        "email" => Some(is_valid(format, text) && fits!(text, r"^[\w'+.\-]*[\w+\-]@.+\.[a-zA-Z]{2,}$"))
            .filter(|_| !text.contains("-.") && text.len() < 64),
        "uri" if is_plain_url(text) => Some(true),
        "uri" if !text.contains(':') => Some(false),
        _ => None,
    }
}

/// What Pydantic's `date`, `datetime`, `time`, `UUID`, `EmailStr`, `AnyUrl` or `IPv4Address` makes of a string, as it
/// would dump it again.
pub fn pydantic(format: &str, text: &str, is_strict: bool) -> Parsed {
    let same = || Is(quote(text));
    let is_day = |day: &str| is_valid("date", day) && !day.starts_with("0000");
    let is_time = |time: &str| fits!(time, "^", CLOCK, r":[0-5]\d(?:Z|[+\-](?!00:00)", CLOCK, ")?$");
    let moment = text.split_once('T').filter(|(day, time)| is_day(day) && is_time(time));
    // Anything that could be a date, or a count of seconds, starts in one of these ways.
    let may_be_date = fits!(
        text,
        r"^(?:\d{4}-(?:0[1-9]|1[0-2])-(?:[0-2]\d|3[01])(?:$|[Tt _])|[+\-]?[\d.]+(?:[eE][+\-]?\d+)?$)"
    );
    match format {
        "date" if is_day(text) => same(),
        "date" if moment.is_some_and(|(_, time)| !time.starts_with("00:00:00")) => Refused,
        "date-time" if moment.is_some() => same(),
        "date-time" if is_day(text) && is_strict => Refused,
        "date-time" if is_day(text) => Is(quote(&format!("{text}T00:00:00"))),
        "date" | "date-time" if !may_be_date => Refused,
        "time" if is_time(text) => same(),
        "time" if fits!(text, "^", CLOCK, "$") => Is(quote(&format!("{text}:00"))),
        "time" if !fits!(text, "^", CLOCK) => Refused,
        "uuid" if is_valid(format, text) => Is(quote(&text.to_ascii_lowercase())),
        "uuid" if text.len() < 32 => Refused,
        "ipv4" if is_valid(format, text) => same(),
        "ipv4" => Refused,
        "email" if !text.contains('@') => Refused,
        "email"
            if text.len() < 64
                && fits!(
                    text,
                    r"^[a-z\d]+(?:[._+][a-z\d]+)*@(?:[a-z\d]+(?:-[a-z\d]+)*\.)+(?:com|org|net|io)$"
                ) =>
        {
            same()
        }
        "uri" if is_plain_url(text) && text.matches('/').count() > 2 => same(),
        "uri" if !text.contains(':') => Refused,
        _ => Unknown,
    }
}

fn is_plain_url(text: &str) -> bool {
    fits!(text, r"^https?://[a-z]+(?:[.\-][a-z]+)*(?:/[\w\-]+(?:\.\w+)?)*/?$")
}

/// Whether either library has a type for a format.
pub fn is_modelled(format: &str) -> bool {
    matches!(format, "date" | "date-time" | "time" | "uuid" | "email" | "uri" | "ipv4")
}

//! The Zod and Pydantic types that a `format` stands for. Plain cases are predicted, and the rest are unknown.

use super::{
    Library,
    pydantic::Parsed::{self, Is, Refused, Unknown},
};
use crate::{fits, format::Format, json::quote};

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
    let moment = text
        .split_once(['T', ' '])
        .filter(|(day, _)| is_day(day))
        .and_then(|(day, time)| Some((day, dumped_time(time)?)));
    // Anything that could be a date, or a count of seconds, starts in one of these ways.
    let may_be_date = fits!(
        text,
        r"^(?:\d{4}-(?:0[1-9]|1[0-2])-(?:[0-2]\d|3[01])(?:$|[Tt _])|[+\-]?[\d.]+(?:[eE][+\-]?\d+)?$)"
    );
    match (format, moment, dumped_time(text)) {
        ("date", Some((day, time)), _) if !is_strict && matches!(&*time, "00:00:00" | "00:00:00Z") => {
            return Is(quote(day));
        }
        ("date", Some((_, time)), _) if is_strict || !time.starts_with("00:00:00") => return Refused,
        ("date-time", Some((day, time)), _) => return Is(quote(&format!("{day}T{time}"))),
        ("time", _, Some(time)) => return Is(quote(&time)),
        _ => {}
    }
    match format {
        "date" if is_day(text) => same(),
        "date" | "date-time" if fits!(text, r"^[1-9]\d{3}-\d\d-\d\d$") && !is_day(text) => Refused,
        "date-time" if is_day(text) && is_strict => Refused,
        "date-time" if is_day(text) => Is(quote(&format!("{text}T00:00:00"))),
        "date" | "date-time" if !may_be_date => Refused,
        "time" if !fits!(text, "^", CLOCK) => Refused,
        "uuid" if is_valid(format, text) => Is(quote(&text.to_ascii_lowercase())),
        "uuid" if text.len() < 32 => Refused,
        "ipv4" if is_valid(format, text) => same(),
        "ipv4" => Refused,
        "email" if !text.contains('@') => Refused,
        "email" if is_plain_email(text) => same(),
        // It gives an empty path its slash.
        "uri" if is_plain_url(text) => Is(quote(&match text.matches('/').count() {
            2 => format!("{text}/"),
            _ => text.to_owned(),
        })),
        "uri" if !text.contains(':') => Refused,
        _ => Unknown,
    }
}

/// A time of day with its seconds, six digits of any fraction, and `Z` for no offset.
fn dumped_time(text: &str) -> Option<String> {
    if !fits!(text, "^", CLOCK, r"(?::[0-5]\d(?:\.\d{1,6})?)?(?:Z|[+\-]", CLOCK, ")?$") {
        return None;
    }
    let (clock, zone) = text.split_at(text.find(['Z', '+', '-']).unwrap_or(text.len()));
    let (whole, fraction) = clock.split_once('.').unwrap_or((clock, ""));
    let seconds = if whole.len() == "00:00".len() { ":00" } else { "" };
    let fraction =
        if fraction.trim_matches('0').is_empty() { String::new() } else { format!(".{fraction:0<6}") };
    Some(format!("{whole}{seconds}{fraction}{}", if zone.ends_with("00:00") { "Z" } else { zone }))
}

/// One that is valid and already normalised. The names of a few mailboxes, such as `Info`, would be put in lower case.
fn is_plain_email(text: &str) -> bool {
    text.len() < 64
        && fits!(
            text,
            r"^(?:[a-z\d]+|[a-zA-Z\d]+(?:[._+][a-zA-Z\d]+)+)@(?:[a-z\d]+(?:-[a-z\d]+)*\.)+(?:com|org|net|io)$"
        )
}

/// One that every URL type takes, with nothing to escape or resolve, and no default port to remove.
fn is_plain_url(text: &str) -> bool {
    text.len() < 2000
        && fits!(
            text,
            r"^https?://(?:[a-z][a-z\d]*[.\-])*[a-z]+(?::[1-9]\d{3})?",
            r"(?:(?:/[\w\-]+(?:\.\w+)?)+/?|/|$)(?:\?[\w=&\-]+)?(?:#[\w\-]+)?$"
        )
}

/// Formats of a library's own, which it prints for types that check or convert a string.
pub fn is_own(library: Library, format: &str) -> bool {
    let names = match library {
        Library::Zod => "jwt base64 base64url cidrv4 cidrv6 cuid cuid2 e164 emoji guid ksuid nanoid ulid xid",
        _ => {
            "uuid1 uuid3 uuid4 uuid5 uuid6 uuid7 uuid8 ipvanyaddress ipvanyinterface ipvanynetwork ipv4interface \
             ipv4network ipv6interface ipv6network name-email path file-path directory-path base64 base64url \
             multi-host-uri zoneinfo fraction"
        }
    };
    !format.is_empty() && names.split(' ').any(|name| name == format)
}

/// Whether either library has a type for a format.
pub fn is_modelled(format: &str) -> bool {
    matches!(format, "date" | "date-time" | "time" | "uuid" | "email" | "uri" | "ipv4")
}

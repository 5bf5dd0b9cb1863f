//! The types that a `format` stands for, and what each makes of a string, as Pydantic would dump it again. Plain cases
//! are predicted, and the rest are unknown.

use ajar_engine::{
    fits,
    json::{NodeId, Tape, quote},
    schema::behaviour::{Converted, Converter, Decision, Exactness, Reason},
};

use crate::predict::model::{CLOCK, has_format, is_plain_url, wrong_format};

/// Formats of its own, which it prints for types that check or convert a string.
pub const OWN: &[&str] = &[
    "uuid1",
    "uuid3",
    "uuid4",
    "uuid5",
    "uuid6",
    "uuid7",
    "uuid8",
    "ipvanyaddress",
    "ipvanyinterface",
    "ipvanynetwork",
    "ipv4interface",
    "ipv4network",
    "ipv6interface",
    "ipv6network",
    "name-email",
    "path",
    "file-path",
    "directory-path",
    "base64",
    "base64url",
    "multi-host-uri",
    "zoneinfo",
    "fraction",
];

enum Dump {
    Text(String, Exactness),
    Refused,
    Unknown,
}

/// `date`, `datetime`, `time`, `UUID`, `EmailStr`, `AnyUrl` and `IPv4Address`.
pub fn converter<const LAX: bool>(format: &str) -> Option<Converter> {
    Some(match format {
        "date" => |tape, node| temporal::<LAX>(tape, node, date::<LAX>),
        "date-time" => |tape, node| temporal::<LAX>(tape, node, date_time::<LAX>),
        "time" => |tape, node| temporal::<LAX>(tape, node, time),
        "uuid" => |tape, node| convert(tape, node, uuid),
        "email" => |tape, node| convert(tape, node, email),
        "uri" => |tape, node| convert(tape, node, url),
        // A number may be an address.
        "ipv4" => |tape, node| match tape.string(node) {
            Some(_) => convert(tape, node, ipv4),
            None => Decision::Unknown(Reason::Value).into(),
        },
        _ => return None,
    })
}

/// In lax mode, a number may be a count of seconds.
fn temporal<const LAX: bool>(tape: &Tape, node: NodeId, dump: fn(&str) -> Dump) -> Converted {
    if LAX && tape.kind(node).is_number() {
        Decision::Unknown(Reason::Value).into()
    } else {
        convert(tape, node, dump)
    }
}

fn convert(tape: &Tape, node: NodeId, dump: fn(&str) -> Dump) -> Converted {
    let Some(sent) = tape.string(node) else { return Decision::WrongType.into() };
    match dump(sent) {
        Dump::Text(text, exactness) => {
            let decision = if text == sent { Decision::Accept } else { Decision::Replace(quote(&text)) };
            Converted::from(decision).with_exactness(exactness)
        }
        Dump::Refused => wrong_format(),
        Dump::Unknown => Decision::Unknown(Reason::Value).into(),
    }
}

fn date<const LAX: bool>(text: &str) -> Dump {
    match split_moment(text) {
        Some((day, time)) if LAX && matches!(&*time, "00:00:00" | "00:00:00Z") => {
            Dump::Text(day.to_owned(), Exactness::Converted)
        }
        Some((_, time)) if !LAX || !time.starts_with("00:00:00") => Dump::Refused,
        _ if is_day(text) => Dump::Text(text.to_owned(), Exactness::Compatible),
        _ => no_plain_date(text),
    }
}

fn date_time<const LAX: bool>(text: &str) -> Dump {
    match split_moment(text) {
        Some((day, time)) => Dump::Text(format!("{day}T{time}"), Exactness::Compatible),
        None if is_day(text) && LAX => Dump::Text(format!("{text}T00:00:00"), Exactness::Converted),
        None if is_day(text) => Dump::Refused,
        None => no_plain_date(text),
    }
}

fn no_plain_date(text: &str) -> Dump {
    // Anything that could be a date, or a count of seconds, starts in one of these ways.
    let may_be_date = fits!(
        text,
        r"^(?:\d{4}-(?:0[1-9]|1[0-2])-(?:[0-2]\d|3[01])(?:$|[Tt _])|[+\-]?[\d.]+(?:[eE][+\-]?\d+)?$)"
    );
    let is_impossible_day = fits!(text, r"^[1-9]\d{3}-\d\d-\d\d$");
    if may_be_date && !is_impossible_day { Dump::Unknown } else { Dump::Refused }
}

fn is_day(text: &str) -> bool {
    has_format("date", text) && !text.starts_with("0000")
}

/// The day of a moment, and its time as it is dumped.
fn split_moment(text: &str) -> Option<(&str, String)> {
    let (day, time) = text.split_once(['T', ' ']).filter(|(day, _)| is_day(day))?;
    Some((day, dumped_time(time)?))
}

fn time(text: &str) -> Dump {
    match dumped_time(text) {
        Some(time) => Dump::Text(time, Exactness::Compatible),
        None if fits!(text, "^", CLOCK) => Dump::Unknown,
        None => Dump::Refused,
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

fn uuid(text: &str) -> Dump {
    const HEX_DIGITS: usize = 32;
    match has_format("uuid", text) {
        true => Dump::Text(text.to_ascii_lowercase(), Exactness::Exact),
        false if text.len() < HEX_DIGITS => Dump::Refused,
        false => Dump::Unknown,
    }
}

fn ipv4(text: &str) -> Dump {
    if has_format("ipv4", text) { Dump::Text(text.to_owned(), Exactness::Compatible) } else { Dump::Refused }
}

fn email(text: &str) -> Dump {
    // This is valid and already normalised. The names of a few mailboxes, such as `Info`, would be put in lower case.
    let is_plain = text.len() < 64
        && fits!(
            text,
            r"^(?:[a-z\d]+|[a-zA-Z\d]+(?:[._+][a-zA-Z\d]+)+)@(?:[a-z\d]+(?:-[a-z\d]+)*\.)+(?:com|org|net|io)$"
        );
    match is_plain {
        true => Dump::Text(text.to_owned(), Exactness::Compatible),
        false if text.contains('@') => Dump::Unknown,
        false => Dump::Refused,
    }
}

fn url(text: &str) -> Dump {
    if !is_plain_url(text) {
        return if text.contains(':') { Dump::Unknown } else { Dump::Refused };
    }
    // It gives an empty path its slash.
    let has_path = text.split_once("://").is_some_and(|(_, rest)| rest.contains('/'));
    Dump::Text(if has_path { text.to_owned() } else { format!("{text}/") }, Exactness::Converted)
}

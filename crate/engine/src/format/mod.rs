//! The `format`s that the specification defines. Any other name is ignored, as it requires.

mod host;
mod time;

use std::net::{Ipv4Addr, Ipv6Addr};

use fluent_uri::{Iri, IriRef, Uri, UriRef};

use crate::{fits, pattern::Pattern};

#[derive(Clone, Copy, Debug)]
pub struct Format(fn(&str) -> bool);

const POINTER: &str = "(?:/(?:[^~/]|~[01])*)*";

/// Each format's name and test.
pub const FORMATS: &[(&str, Format)] = &[
    ("date-time", Format(time::is_date_time)),
    ("date", Format(time::is_date)),
    ("time", Format(time::is_time)),
    ("duration", Format(time::is_duration)),
    ("email", Format(|text| text.is_ascii() && host::is_email(text, host::is_hostname))),
    ("idn-email", Format(|text| host::is_email(text, host::is_idn_hostname))),
    ("hostname", Format(host::is_hostname)),
    ("idn-hostname", Format(host::is_idn_hostname)),
    ("ipv4", Format(|text| text.parse::<Ipv4Addr>().is_ok())),
    ("ipv6", Format(|text| text.parse::<Ipv6Addr>().is_ok())),
    ("uri", Format(|text| Uri::parse(text).is_ok())),
    ("uri-reference", Format(|text| UriRef::parse(text).is_ok())),
    ("iri", Format(|text| Iri::parse(text).is_ok())),
    ("iri-reference", Format(|text| IriRef::parse(text).is_ok())),
    ("uri-template", Format(is_uri_template)),
    ("uuid", Format(|text| fits!(text, r"^\p{AHex}{8}(?:-\p{AHex}{4}){3}-\p{AHex}{12}$"))),
    ("json-pointer", Format(|text| fits!(text, "^", POINTER, "$"))),
    (
        "relative-json-pointer",
        Format(|text| fits!(text, r"^(?:0|[1-9]\d*)(?:[+\-][1-9]\d*)?(?:#|", POINTER, ")$")),
    ),
    ("regex", Format(|text| Pattern::unicode(text).is_ok())),
];

impl Format {
    pub fn named(name: &str) -> Option<Self> {
        FORMATS.iter().find(|known| known.0 == name).map(|known| known.1)
    }

    pub fn accepts(self, text: &str) -> bool {
        self.0(text)
    }
}

/// RFC 6570, section 2.
fn is_uri_template(text: &str) -> bool {
    const LITERAL: &str = r#"[^\x00-\x20\x7f"%<>\\^`\{\|\}]|%\p{AHex}{2}"#;
    const VARIABLE: &str = r"(?:\w|%\p{AHex}{2})(?:\.?(?:\w|%\p{AHex}{2}))*(?::[1-9]\d{0,3}|\*)?";
    fits!(text, "^(?:", LITERAL, r"|\{[+#./;?&=,!@|]?", VARIABLE, "(?:,", VARIABLE, r")*\})*$")
}

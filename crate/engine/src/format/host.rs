//! Host names (RFC 1123, RFC 5890) and mail addresses (RFC 5321, RFC 6531).

use std::net::{Ipv4Addr, Ipv6Addr};

use idna::punycode;

use crate::fits;

pub fn is_hostname(text: &str) -> bool {
    let is_encoded = |label: &&str| label.get(..4).is_some_and(|start| start.eq_ignore_ascii_case("xn--"));
    fits_dns(text) && text.split('.').filter(is_encoded).all(is_idn_hostname)
}

pub fn is_idn_hostname(text: &str) -> bool {
    let is_valid = |label: &str| match label.strip_prefix("xn--") {
        Some(encoded) => punycode::decode_to_string(encoded).is_some_and(|label| meets_idna2008(&label)),
        None => meets_idna2008(label),
    };
    idna::domain_to_ascii(text).is_ok_and(|ascii| fits_dns(&ascii) && ascii.split('.').all(is_valid))
}

fn fits_dns(text: &str) -> bool {
    const LABEL: &str = r"[a-zA-Z\d](?:[a-zA-Z\d\-]{0,61}[a-zA-Z\d])?";
    text.len() <= 253 && fits!(text, "^", LABEL, r"(?:\.", LABEL, ")*$")
}

/// What UTS 46's ToASCII leaves out of RFC 5891 and RFC 5892: no symbols, the places of hyphens, the exceptions, and the
/// characters that need a context.
fn meets_idna2008(label: &str) -> bool {
    !fits!(
        label,
        r"[^\p{L}\p{Mn}\p{Mc}\p{Nd}\-\u00b7\u0375\u05f3\u05f4\u06fd\u06fe\u0f0b\u200c\u200d\u3007\u30fb]",
        r"|^-|-$|^..--",
        r"|[\u0640\u07fa\u302e\u302f\u3031-\u3035\u303b]",
        r"|(?<!l)\u00b7|\u00b7(?!l)",
        r"|\u0375(?!\p{Script=Greek})",
        r"|(?<!\p{Script=Hebrew})[\u05f3\u05f4]",
        r"|^(?!.*[\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Han}]).*\u30fb",
        r"|^(?=.*[\u0660-\u0669]).*[\u06f0-\u06f9]",
    )
}

pub fn is_email(text: &str, is_domain: fn(&str) -> bool) -> bool {
    const ATOM: &str = r"[\w!#$%&'*+\-/=?^`\{\|\}~\P{ASCII}]+";
    const QUOTED: &str = r#""(?:[^\x00-\x1f\x7f"\\]|\\[ -~])*""#;
    let Some((local, domain)) = text.rsplit_once('@') else { return false };
    let domain_fits = match domain.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
        None => is_domain(domain),
        Some(address) => match address.split_once(':') {
            Some((tag, rest)) => tag.eq_ignore_ascii_case("IPv6") && rest.parse::<Ipv6Addr>().is_ok(),
            None => address.parse::<Ipv4Addr>().is_ok(),
        },
    };
    domain_fits && fits!(local, "^(?:", ATOM, r"(?:\.", ATOM, ")*|", QUOTED, ")$")
}

//! RFC 3339. Date libraries accept more than its grammar, such as a space for `T` or a leap second at any minute.

use crate::fits;

pub fn is_date_time(text: &str) -> bool {
    text.split_once(['T', 't']).is_some_and(|(date, time)| is_date(date) && is_time(time))
}

pub fn is_date(text: &str) -> bool {
    if !fits!(text, r"^\d{4}-(?:0[1-9]|1[0-2])-\d\d$") {
        return false;
    }
    let year = digits(&text[..4]);
    let last_day = match digits(&text[5..7]) {
        2 if year % 4 == 0 && (year % 100 != 0 || year % 400 == 0) => 29,
        2 => 28,
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    };
    (1..=last_day).contains(&digits(&text[8..]))
}

pub fn is_time(text: &str) -> bool {
    const CLOCK: &str = r"(?:[01]\d|2[0-3]):[0-5]\d";
    if !fits!(text, "^", CLOCK, r":(?:[0-5]\d|60)(?:\.\d+)?(?:[Zz]|[+\-]", CLOCK, ")$") {
        return false;
    }
    let minutes = |clock: &str| digits(&clock[..2]) * 60 + digits(&clock[3..5]);
    let offset = match text.find(['+', '-']) {
        Some(sign) => minutes(&text[sign + 1..]) * if text[sign..].starts_with('-') { -1 } else { 1 },
        None => 0,
    };
    // A leap second falls in the last minute of the day in UTC.
    &text[6..8] != "60" || (minutes(text) - offset).rem_euclid(24 * 60) == 24 * 60 - 1
}

/// Appendix A: units come in order, with none skipped in between.
pub fn is_duration(text: &str) -> bool {
    const DATE: &str = r"(?:\d+Y(?:\d+M(?:\d+D)?)?|\d+M(?:\d+D)?|\d+D)";
    const TIME: &str = r"T(?:\d+H(?:\d+M(?:\d+S)?)?|\d+M(?:\d+S)?|\d+S)";
    fits!(text, "^P(?:", DATE, "(?:", TIME, ")?|", TIME, r"|\d+W)$")
}

fn digits(text: &str) -> i32 {
    text.parse().expect("the pattern allowed only digits here")
}

//! Exact numbers, and positions in a text.

use std::cmp::Ordering;

use ajar_engine::json::{Decimal, Positions, Span};

#[test]
fn orders_numbers_exactly() {
    let ascending = [
        "-1e999999999",
        "-10",
        "-0.5",
        "0",
        "1e-999999999",
        "0.09",
        "0.1",
        "9007199254740992",
        "9007199254740993",
    ];
    for (index, left) in ascending.iter().enumerate() {
        for (other, right) in ascending.iter().enumerate() {
            assert_eq!(
                Decimal::parse(left).compare(&Decimal::parse(right)),
                index.cmp(&other),
                "{left} {right}"
            );
        }
    }
    for (left, right) in [("1", "1.0"), ("-0", "0e5"), ("120", "1.2E+2"), ("0.050", "5e-2")] {
        assert_eq!(Decimal::parse(left).compare(&Decimal::parse(right)), Ordering::Equal, "{left} {right}");
    }
}

#[test]
fn divides_exactly() {
    for (value, divisor, expected) in [
        ("19.99", "0.01", true),
        ("19.995", "0.01", false),
        ("1e999999999", "0.5", true),
        ("1e999999999", "1024", true),
        ("1e999999999", "3", false),
        ("1e-999999999", "1", false),
        ("-4.35", "0.05", true),
        ("246913578024691357802469135782", "123456789012345678901234567891", true),
        ("246913578024691357802469135783", "123456789012345678901234567891", false),
    ] {
        assert_eq!(
            Decimal::parse(value).is_multiple_of(&Decimal::parse(divisor)),
            expected,
            "{value} {divisor}"
        );
    }
}

#[test]
fn reads_counts() {
    let counts = ["0", "2.0", "1e2", "1e99", "-1", "1.5"].map(|text| Decimal::parse(text).to_count());
    assert_eq!(counts, [Some(0), Some(2), Some(100), Some(usize::MAX), None, None]);
}

#[test]
fn counts_across_checkpoints() {
    for piece in ["ab\r\nc\rd\nef", "é\r\n😀\n中x"] {
        let (text, positions) = (piece.repeat(300), Positions::default());
        for (at, _) in text.char_indices().filter(|&(_, next)| next != '\n') {
            let before = text[..at].replace("\r\n", "\n");
            let lines: Vec<_> = before.split(['\n', '\r']).collect();
            let range = positions.range(&text, Span::new(at, at));
            assert_eq!(
                (range.from, range.line as usize, range.column as usize),
                (text[..at].encode_utf16().count(), lines.len(), lines[lines.len() - 1].chars().count() + 1)
            );
        }
    }
}

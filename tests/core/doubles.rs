//! Ajar's reader of doubles against the standard library's.

use ajar::double;

fn agree(text: &str) {
    let bits = |value: f64| if value.is_nan() { u64::MAX } else { value.to_bits() };
    assert_eq!(double::parse(text).map(bits), text.parse().ok().map(bits), "{text}");
}

#[test]
fn the_same_texts_are_numbers() {
    let parts = [
        "",
        "+",
        "-",
        "0",
        "12",
        ".",
        "e",
        "E",
        "_",
        " ",
        "inf",
        "Infinity",
        "NaN",
        "x",
        "99999999999999999999",
    ];
    for first in parts {
        for second in parts {
            for third in parts {
                parts.iter().for_each(|fourth| agree(&[first, second, third, fourth].concat()));
            }
        }
    }
}

#[test]
fn they_round_alike() {
    for halfway in ["9007199254740993", "2.4703282292062327208e-324", "1.797693134862315807e308"] {
        agree(halfway);
    }
    agree(&format!("9007199254740993.{}1", "0".repeat(2000)));
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..20_000 {
        let digits: String = (0..random.usize(1..40)).map(|_| random.digit(10)).collect();
        let (whole, fraction) = digits.split_at(random.usize(..digits.len()));
        agree(&format!("{whole}.{fraction}"));
        agree(&format!("{whole}.{fraction}e{}", random.i32(-360..330)));
    }
}

//! Ajar's three ways of matching, against a whole ECMA-262 engine.

use ajar_engine::pattern::{Matcher, Pattern};
use fastrand::Rng;

#[rustfmt::skip]
const ATOMS: &[&str] = &[
    "a", "b", "-", "é", "中", "😀", ".", r"\d", r"\D", r"\w", r"\W", r"\s", r"\S", r"\n", r"\.", r"\x61", r"\u00e9",
    r"\u{1F600}", r"\ud83d\ude00", r"\cJ", r"\0", r"\p{L}", r"\P{Ll}", "[ab]", "[^a]", "[a-é]", r"[^\S\n]", r"[\d-]",
    r"[\w-.]", r"[^\p{L}1]", r"[\b]", "[]", "[^]", "[--1]", r"\_", "{", "]", "a{,", r"\055", r"[\141-\1429]",
    r"\8", r"\3", r"\xg", r"\u1", "A",
];
const EDGES: &[&str] = &["^", "$", r"\b", r"\B"];
const GROUPS: &[&str] = &["(", "(", "(?:", "(?<n>", "(?=", "(?!", "(?<=", "(?<!", "(?i:", "(?ms:", "(?s-i:"];
/// They come last, since the engine is wrong about one that is inside its own group.
const BACKREFERENCES: &[&str] = &["", "", "", r"\1", r"\2", r"\1+b", r"\k<n>", r"(?i:\1)", r"(?i:\k<n>)"];
const COUNTS: &[&str] = &["*", "+", "?", "*?", "+?", "{2}", "{0}", "{1,2}", "{2,}", "{0,2}?"];

fn pattern(random: &mut Rng, depth: usize) -> String {
    let part = |_| {
        let pick = |random: &mut Rng, options: &[&'static str]| options[random.usize(..options.len())];
        let atom = match random.u8(..10) {
            0 => return pick(random, EDGES).to_owned(),
            1 => return "|".to_owned(),
            2..=4 if depth > 0 => format!("{}{})", pick(random, GROUPS), pattern(random, depth - 1)),
            5 | 6 => pick(random, &ATOMS[..2]).to_owned(),
            _ => pick(random, ATOMS).to_owned(),
        };
        if random.u8(..3) == 0 { atom + pick(random, COUNTS) } else { atom }
    };
    (0..depth + 2).map(part).collect()
}

#[test]
fn random_patterns_match_as_the_engine_does() {
    let characters: Vec<char> = "aaAbb1-_. \n\0éÉ中😀\u{2028}".chars().collect();
    let (mut random, mut counts) = (Rng::with_seed(1), [0, 0]);
    for round in 0..10_000 {
        let source = pattern(&mut random, round % 3) + BACKREFERENCES[round % BACKREFERENCES.len()];
        let source = if round % 2 == 0 { format!("^(?:{source})$") } else { source };
        let Ok(ours) = Pattern::new(&source) else { continue };
        let engine =
            regress::Regex::with_flags(&source, "u").or_else(|_| regress::Regex::new(&source)).unwrap();
        let matcher = Matcher::default();
        // A new pattern is searched at first, and only later has an automaton.
        if round % 4 < 2 {
            (0..100).for_each(|_| _ = matcher.test_in_full(&ours, ""));
        }
        for _ in 0..12 {
            let text: String = (0..random.usize(..6)).map(|_| random.choice(&characters).unwrap()).collect();
            let expected = engine.find(&text).is_some();
            assert_eq!(matcher.test(&ours, &text), Some(expected), "{source} on {text:?}");
            assert_eq!(matcher.test_in_full(&ours, &text), Some(expected), "{source} on {text:?}");
            counts[usize::from(expected)] += 1;
        }
    }
    assert!(counts.iter().all(|&count| count > 5000), "{counts:?}");
}

#[test]
fn runs_of_characters_match_as_the_engine_does() {
    let (mut random, mut counts) = (Rng::with_seed(1), [0, 0]);
    for _ in 0..5000 {
        let mut pick = |options: &[&'static str]| options[random.usize(..options.len())];
        let mut source = pick(&["^", "^", ""]).to_owned();
        for _ in 0..3 {
            source += pick(&["a", "-", r"\d", "[a-c]", "[^-]", ".", r"\S", "[é1]", "^", "$", "(?:)"]);
            source += pick(&["", "", "*", "+", "?", "{16}", "{2,17}", "+?"]);
        }
        source += pick(&["$", ""]);
        let Ok(ours) = Pattern::new(&source) else { continue };
        let Ok(engine) = regress::Regex::with_flags(&source, "u") else { continue };
        for _ in 0..20 {
            let stretch = |_| {
                random
                    .choice(["a", "a", "b", "-", "1", "é", "\n"])
                    .unwrap()
                    .repeat(random.choice([0, 1, 1, 2, 15, 16, 17, 33]).unwrap())
            };
            let text: String = (0..3).map(stretch).collect();
            if let Some(found) = ours.test_if_simple(text.as_str().into()) {
                assert_eq!(found, engine.find(&text).is_some(), "{source} on {text:?}");
                counts[usize::from(found)] += 1;
            }
        }
    }
    assert!(counts.iter().all(|&count| count > 1000), "{counts:?}");
}

#[test]
fn groups_follow_the_rules_of_repeats_and_look_behinds() {
    for (source, text, expected) in [
        (r"^(?:(a)|b)*\1$", "ab", true),
        (r"^(?:(a)|b)*\1$", "aba", false),
        (r"^(a*\1)b$", "aab", true),
        (r"^(a*)*b\1$", "aaba", true),
        (r"(?<=\1(a))b", "aab", true),
        (r"(?<=\1(a))b", "xab", false),
        (r"^(?=(a+?))\1b", "aab", false),
        (r"^(?!(a)x)\1a$", "a", true),
    ] {
        assert_eq!(
            Matcher::default().test(&Pattern::new(source).unwrap(), text),
            Some(expected),
            "{source} on {text}"
        );
    }
}

#[test]
fn every_form_of_reference_and_escape_has_a_verdict() {
    for (source, matched, unmatched) in [
        (r"^(?i:(\w+) \1)$", "The tHE", "The then"),
        (r"^(?i:(.+)-\1)$", "Ék-é\u{212a}", "Ék-ek"),
        (r"^(?i:(.+)-\1)\_?$", "Ék-éK", "Ék-é\u{212a}"),
        (r"(?<=^(?i:\1(.b)))!", "ÉBéb!", "Béb!"),
        (r"^(?i:(a))\1$", "AA", "Aa"),
        (r"(?i:\bcat\b)", "a CAT!", "conCATenate"),
        (r"(?i:a\b)", "aé", "a\u{17f}"),
        (r"(?i:a\B)", "a\u{212a}", "a-"),
        (r"(?i:a\b)\_?", "a\u{17f}", "as"),
        (r"^\k<late>(?<late>a)$", "a", "aa"),
        (r"^\1(a)\_$", "a_", "\u{1}a_"),
        (r"^(a)\2\8$", "a\u{2}8", "a"),
        (r"^\k<none>$", "k<none>", ""),
        (r#"^(?:(?<q>")a|(?<q>')b)\k<q>$"#, "'b'", "'b\""),
        (r"^(?<\u0061\u{62}>x)\k<a\u0062>$", "xx", "x"),
        (r"^\c[\c1]\xg\u12$", "\\c\u{11}xgu12", "c1xgu12"),
    ] {
        let pattern = Pattern::new(source).unwrap();
        assert_eq!(
            [matched, unmatched].map(|text| Matcher::default().test(&pattern, text)),
            [Some(true), Some(false)],
            "{source}"
        );
    }
}

#[test]
fn a_long_list_of_alternatives_fits_the_stack() {
    let listed = Pattern::new(&format!("^(?:{}b)$", "a|".repeat(50_000))).unwrap();
    assert_eq!(["b", "c"].map(|text| Matcher::default().test(&listed, text)), [Some(true), Some(false)]);
    // However long the list, its last alternative is held to the grammar.
    for (last, is_valid) in [("[a-|]", true), (r"\|*", true), ("", true), ("*", false), ("(", false)] {
        assert_eq!(Pattern::new(&format!("{}{last}", "a|".repeat(50_000))).is_ok(), is_valid, "{last}");
    }
}

#[test]
fn what_is_too_large_for_an_automaton_is_still_matched() {
    let counted = Pattern::new("^(?:[ab]{1000}){1000}$").unwrap();
    assert_eq!(
        [1_000_000, 999_999].map(|count| Matcher::default().test(&counted, &"a".repeat(count))),
        [Some(true), Some(false)]
    );
    let letters: Vec<String> = ('一'..).take(300).map(String::from).collect();
    let listed = Pattern::new(&format!("^(?:{})+$", letters.join("|"))).unwrap();
    assert_eq!(
        [letters.concat(), letters.concat() + "é"].map(|text| Matcher::default().test(&listed, &text)),
        [Some(true), Some(false)]
    );
}

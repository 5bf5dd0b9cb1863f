//! Some keywords work only beside another, and alone check nothing.
//!
//! Bad: `{"then": …}` with no `if`. Good: both together.

use crate::audit::{
    Finding, Flaw,
    written::{WrittenSchema, WrittenSubschema},
};

const PARTNERS: [(&str, &str); 5] = [
    ("then", "if"),
    ("else", "if"),
    ("minContains", "contains"),
    ("maxContains", "contains"),
    ("additionalItems", "items"),
];

pub(super) fn check(text: &WrittenSchema, subschema: WrittenSubschema, findings: &mut Vec<Finding>) {
    let tape = text.tape();
    for (keyword, partner) in PARTNERS {
        let Some(value) = subschema.dialect.keyword(keyword).and_then(|_| tape.get(subschema.node, keyword))
        else {
            continue;
        };
        // `additionalItems` follows a list of `items`. Beside a single schema it is idle, but nothing goes unchecked.
        if tape.get(subschema.node, partner).is_none() && tape.boolean(value) != Some(true) {
            findings.push(Finding::in_text(
                Flaw::KeywordWithoutPartner { keyword: keyword.to_owned(), partner },
                text.document,
                value,
            ));
        }
    }
}

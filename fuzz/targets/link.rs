//! The input as a link, as the packed body of one, and as the scenario inside one.
#![no_main]

use ajar_session::scenario::Scenario;
use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let open = |packed: &[u8]| Scenario::from_link(&format!("#v1={}", URL_SAFE_NO_PAD.encode(packed)));
    let _refused_or_opened = open(data);
    let Ok(text) = std::str::from_utf8(data) else { return };
    let _refused_or_opened = Scenario::from_link(text);
    let opened = open(&miniz_oxide::deflate::compress_to_vec(data, 0));
    assert_eq!(opened, Scenario::parse(text));
    if let Ok(scenario) = opened {
        assert_eq!(Scenario::parse(&serde_json::to_string(&scenario).unwrap()).as_ref(), Ok(&scenario));
        ajar_fuzz::show(scenario);
    }
});

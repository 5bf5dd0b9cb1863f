//! Doubles from text and to it, for the runtimes and exports that do not count exactly.

#[cfg(target_arch = "wasm32")]
pub use browser::{parse, to_text};

/// A decimal number, or `inf`, `infinity` or `nan` in any case, with or without a sign.
#[cfg(not(target_arch = "wasm32"))]
pub fn parse(text: &str) -> Option<f64> {
    text.parse().ok()
}

/// As JavaScript writes it.
#[cfg(not(target_arch = "wasm32"))]
pub fn to_text(number: f64) -> String {
    ryu_js::Buffer::new().format(number).to_owned()
}

/// A browser has both conversions, whose tables would add 15 kB to the download.
#[cfg(target_arch = "wasm32")]
mod browser {
    use wasm_bindgen::prelude::*;

    #[wasm_bindgen]
    extern "C" {
        #[wasm_bindgen(js_name = Number)]
        fn number(text: &str) -> f64;

        #[wasm_bindgen(js_name = String)]
        pub fn to_text(number: f64) -> String;
    }

    pub fn parse(text: &str) -> Option<f64> {
        let sign = if text.starts_with('-') { -1.0 } else { 1.0 };
        // Most are whole, and are spared the call.
        if let Ok(whole) = text.parse::<i64>() {
            return Some((whole as f64).copysign(sign));
        }
        // `Number` also takes spaces, other bases and the empty text.
        if !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit() || b"+-.eE".contains(&byte)) {
            return Some(number(text)).filter(|value| !value.is_nan());
        }
        match text.strip_prefix(['+', '-']).unwrap_or(text).to_ascii_lowercase().as_str() {
            "inf" | "infinity" => Some(sign * f64::INFINITY),
            "nan" => Some(f64::NAN),
            _ => None,
        }
    }
}

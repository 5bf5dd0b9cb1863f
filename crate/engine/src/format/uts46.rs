//! UTS 46's ToASCII, as URLs have it: joiners and text direction are checked, while hyphens and lengths are not.

#[cfg(not(target_arch = "wasm32"))]
pub fn to_ascii(name: &str) -> Option<String> {
    idna::domain_to_ascii(name).ok()
}

#[cfg(target_arch = "wasm32")]
pub use browser::to_ascii;

/// A browser's URL parser has the tables, which would be a tenth of the download. Parsing fetches nothing.
#[cfg(target_arch = "wasm32")]
mod browser {
    use wasm_bindgen::prelude::*;

    use crate::format::fits;

    #[wasm_bindgen]
    extern "C" {
        #[wasm_bindgen(js_name = URL)]
        type Url;

        #[wasm_bindgen(constructor, catch, js_class = "URL")]
        fn new(address: &str) -> Result<Url, JsValue>;

        #[wasm_bindgen(method, getter, js_class = "URL")]
        fn hostname(this: &Url) -> String;
    }

    /// Nothing, too, for a name with a character that is syntax in a URL.
    pub fn to_ascii(name: &str) -> Option<String> {
        // Chromium maps the two wide percent signs to `%`, and then takes that for an escape.
        if fits!(name, r"[\x00-\x20#%/:?@\[\\\ufe6a\uff05]") {
            return None;
        }
        // With this last label, the name is neither taken for an IPv4 address nor let through for being all ASCII.
        let host = Url::new(&format!("http://{name}.é")).ok()?.hostname();
        host.strip_suffix(".xn--9ca").map(str::to_owned)
    }
}

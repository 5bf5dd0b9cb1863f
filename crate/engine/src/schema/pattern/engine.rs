//! A whole ECMA-262 engine. It says which patterns are valid, which characters have a Unicode property and which
//! differ only in case. It has no limit, so it never runs a user's pattern.

/// A browser has one, with Unicode tables that would be a fifth of the download.
#[cfg(target_arch = "wasm32")]
pub use super::regexp::Engine;

#[cfg(not(target_arch = "wasm32"))]
#[derive(Clone, Debug)]
pub struct Engine(regress::Regex);

#[cfg(not(target_arch = "wasm32"))]
impl Engine {
    pub fn compile(source: &str, flags: &str) -> Result<Self, String> {
        // It only ever matches a character or two, and optimising takes the square of a pattern's length.
        let flags = regress::Flags { no_opt: true, ..flags.into() };
        let compile = || regress::Regex::with_flags(source, flags).map(Self).map_err(|error| error.text);
        let alternatives = memchr::memchr_iter(b'|', source.as_bytes()).count();
        if alternatives < 1000 {
            return compile();
        }
        // The engine goes a call deeper for each alternative, so a long list needs a stack to match.
        let builder = std::thread::Builder::new().stack_size((8 << 20) + 1024 * alternatives);
        std::thread::scope(|scope| {
            let thread = builder.spawn_scoped(scope, compile).map_err(|error| error.to_string())?;
            thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }

    pub fn test(&self, text: &str) -> bool {
        self.0.find(text).is_some()
    }
}

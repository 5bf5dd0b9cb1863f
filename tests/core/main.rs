//! The core, tested through its public interface. Tests of the public corpora find them under `AJAR_SHARED`.

mod audit;
mod closing;
mod code;
mod complete;
mod corpora;
mod explain;
mod fuzzed;
mod generate;
mod inventory;
mod laws;
mod lessons;
mod limits;
mod modes;
mod parsing;
mod patterns;
mod pins;
mod printed;
mod provider_corpus;
mod providers;
mod reading;
mod reading_payloads;
mod reading_schemas;
mod rewriting;
mod scenario;
mod schema_errors;
mod support;

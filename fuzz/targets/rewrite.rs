//! A schema through the audit, closing, each provider and each language.
#![no_main]

use ajar_engine::mode::{Keys, Types};
use ajar_fuzz::{column, mutate, scenario};
use ajar_input::workspace::SchemaSource;
use ajar_jobs::{
    audit,
    column::Column,
    export::{
        code::{self, Language, Runner},
        provider::{self, Form, Provider},
    },
};

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    mutate(data, size, max_size, seed)
});

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some(mut scenario) = scenario(data) else { return };
    let source = scenario.source();
    audit::audit(&source);
    let Ok(closed) = ajar_jobs::close::close_schema(&source, None) else { return };
    SchemaSource { schema: closed.text, ..source.clone() }.compile().expect("closing keeps a schema sound");
    audit::try_to_break(&source).unwrap();
    for provider in Provider::NAMED.into_iter().chain([Provider::Generic]) {
        provider::check(&source, &provider.into()).unwrap();
        let converted = provider::convert(&source, &provider.into(), Form::Tool, false).unwrap();
        assert!(converted.text.starts_with(['{', '[']));
    }
    let chosen = column(Keys::ALL[data.len() / 5 % 5], Types::ALL[data.len() % 4]);
    for language in Language::ALL {
        code::generate(&source, language, &chosen).unwrap();
    }
    scenario.columns = vec![chosen, Column::Provider(Provider::NAMED[data.len() % 4].into())];
    ajar_session::test_file::generate(&scenario, [Runner::Vitest, Runner::Pytest][data.len() % 2]).unwrap();
    ajar_fuzz::show(scenario);
});

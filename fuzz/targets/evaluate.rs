//! A schema and payloads under every mode and runtime.
#![no_main]

use ajar_engine::{
    mode::{Keys, Mode, Types},
    report::Verdict,
};
use ajar_fuzz::{column, mutate, scenario, show};
use ajar_jobs::column::Column;

const RUNTIMES: &str = "ajv ajv-coerce ajv-strip zod zod-strict zod-coerce pydantic pydantic-forbid \
    pydantic-strict python-jsonschema";

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    mutate(data, size, max_size, seed)
});

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some(mut scenario) = scenario(data) else { return };
    let keys = [Keys::Closed, Keys::ClosedRoot, Keys::AsWritten, Keys::Open, Keys::Strip];
    scenario.columns.extend(Types::ALL.into_iter().flat_map(|types| keys.map(|keys| column(keys, types))));
    scenario.columns.extend(RUNTIMES.split(' ').map(|name| Column::Runtime { runtime: name.into() }));
    let exacting =
        Mode { assert_format: true, strict_integers: true, ..Mode::new(Keys::Closed, Types::Loose) };
    scenario.columns.push(Column::Mode(exacting));
    // The cost grows with the square of the columns, so each input has the four that the law is about, and four more.
    let mut random = fastrand::Rng::with_seed(data.iter().map(|&byte| u64::from(byte)).sum());
    random.shuffle(&mut scenario.columns[4..]);
    scenario.columns.truncate(8);
    let session = show(scenario);
    for row in session.outcomes().chunks(session.columns().len()) {
        for pair in row[..4].windows(2) {
            let verdicts = [pair[0].verdict(), pair[1].verdict()];
            assert_ne!(verdicts, [Verdict::Pass, Verdict::Reject], "closing never makes a payload pass");
        }
    }
});

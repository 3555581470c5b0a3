//! The reader, the macros and the run time, through their public interfaces.

mod allocation;
mod attributes;
mod backends;
mod checker;
mod dispatch;
mod errors;
mod files;
mod fuzz;
mod gradients;
mod lookup;
mod only;
mod types;
mod versions;

use op_registry::spec::reader::{self, Report};

#[op_registry::ops("yaml/sample.yaml")]
mod nn {}

const SAMPLE: &str = include_str!("../../yaml/sample.yaml");

/// Reads `entry` in a fresh folder that holds these files.
fn read_files(files: &[(&str, impl AsRef<[u8]>)], entry: &str) -> Report {
    let folder = tempfile::tempdir().unwrap();
    for (name, content) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.with_file_name("")).unwrap();
        std::fs::write(path, content).unwrap();
    }
    reader::read(folder.path().join(entry))
}

/// Reads a file of our own form.
fn read(yaml: impl AsRef<[u8]>) -> Report {
    read_files(&[("ops.yaml", yaml)], "ops.yaml")
}

#[track_caller]
fn assert_fails<T>(outcome: op_registry::Result<T>, words: &[&str]) {
    let message = outcome.err().expect("an error").to_string();
    assert!(
        words.iter().all(|word| message.contains(word)),
        "{message:?} lacks one of {words:?}"
    );
}

fn seeded(cases: u32) -> proptest::test_runner::Config {
    let cases = std::env::var("OPREG_FUZZ_CASES").map_or(cases, |cases| cases.parse().unwrap());
    let rng_seed = proptest::test_runner::RngSeed::Fixed(7);
    proptest::test_runner::Config {
        cases,
        rng_seed,
        failure_persistence: None,
        ..Default::default()
    }
}

//! Paddle's own op sets, and its answers about them.

use crate::{compile_stubs, run, with_spec};
use op_tests::reference;
use serde_json::Value;
use std::path::PathBuf;

const RELEASES: [&str; 3] = ["2022-12", "2.6.2", "2025-02"];

fn folder(release: &str) -> PathBuf {
    reference(&format!("paddle/{release}/yaml"))
}

fn rows(path: &str) -> Vec<Value> {
    std::fs::read_to_string(reference(path))
        .unwrap()
        .lines()
        .map(|line| line.parse().unwrap())
        .collect()
}

/// The command's answer to each of `lines`.
fn answers<'a>(
    words: &str,
    release: &str,
    lines: impl ExactSizeIterator<Item = &'a Value>,
) -> Vec<Value> {
    let count = lines.len();
    let answers = with_spec(
        words,
        &folder(release),
        &lines.map(|line| format!("{line}\n")).collect::<String>(),
    )
    .expect(0)
    .json_lines();
    assert_eq!(answers.len(), count);
    answers
}

#[test]
#[ignore = "needs the reference data"]
fn every_mapping_is_paddles() {
    for (release, count) in RELEASES.into_iter().zip([581, 1196, 1464]) {
        let rows = rows(&format!("paddle/{release}/signatures.jsonl"));
        assert_eq!(rows.len(), count);
        for (row, answer) in rows.iter().zip(answers(
            "map --json",
            release,
            rows.iter().map(|row| &row["request"]),
        )) {
            assert_eq!(answer, row["answer"], "{release}: {row}");
        }
    }
}

#[test]
#[ignore = "needs the reference data"]
fn every_generated_schema_is_paddles() {
    let generated = |rows: Vec<Value>| {
        rows.into_iter()
            .filter(|row| row["from_yaml"] == true)
            .collect::<Vec<_>>()
    };
    let ours = generated(
        with_spec("list --json", &folder("2.6.2"), "")
            .expect(0)
            .json_lines(),
    );
    let theirs = generated(rows("paddle/2.6.2/schemas.jsonl"));
    assert_eq!((ours.len(), theirs.len()), (440, 440));
    for mut expected in theirs {
        // Paddle sets the version of these in C++.
        if ["hard_shrink", "leaky_relu", "softplus"]
            .iter()
            .any(|op| expected["op"] == *op)
        {
            expected["version"] = 0.into();
        }
        assert_eq!(
            ours.iter().find(|row| row["op"] == expected["op"]),
            Some(&expected)
        );
    }
}

#[test]
#[ignore = "needs the reference data"]
fn every_gradient_is_paddles() {
    let rows = rows("paddle/2.6.2/gradients.jsonl");
    assert_eq!(rows.len(), 424);
    for (row, answer) in rows
        .iter()
        .zip(answers("grad --json", "2.6.2", rows.iter()))
    {
        let mut expected = row["gradient"].clone();
        for (op, side) in (0..row["gradient"].as_array().unwrap().len())
            .flat_map(|op| [(op, "inputs"), (op, "outputs")])
        {
            expected[op][side]
                .as_object_mut()
                .unwrap()
                .retain(|_, variables| variables.get(0).is_some());
        }
        assert_eq!(answer, expected, "{row}");
    }
}

#[test]
#[ignore = "needs the reference data"]
fn each_planted_fault_is_one_message_at_its_place() {
    with_spec("check --deny-warnings", &reference("faults/clean"), "").expect(0);
    let table = std::fs::read_to_string(reference("faults/expected.tsv")).unwrap();
    assert_eq!(table.lines().count(), 19);
    for row in table
        .lines()
        .skip(1)
        .map(|line| line.split('\t').collect::<Vec<_>>())
    {
        let faults = with_spec(
            "check --deny-warnings --json",
            &reference(&format!("faults/{}", row[0])),
            "",
        )
        .expect(1)
        .json_lines();
        let [fault] = faults.as_slice() else {
            panic!("{faults:#?}")
        };
        let place = format!(
            "{}:{}",
            fault["place"]["file"].as_str().unwrap(),
            fault["place"]["line"]
        );
        assert!(
            place.ends_with(&format!("/{}", row[1]))
                && fault["message"].as_str().unwrap().contains(row[2]),
            "{fault}"
        );
    }
}

#[test]
#[ignore = "needs the reference data"]
fn each_release_passes_and_equals_itself() {
    let diff = |old, new| run(["diff".into(), folder(old), folder(new)], "");
    for release in RELEASES {
        with_spec("check", &folder(release), "").expect(0);
        assert_eq!(diff(release, release).expect(0).stdout, "");
    }
    assert!(
        diff("2.6.2", "2025-02")
            .expect(1)
            .stdout
            .contains("safe   cumprod: the attribute `exclusive` is added")
    );
}

#[test]
#[ignore = "needs the reference data"]
fn the_stubs_of_every_kernel_compile_together() {
    let (kernels, notes) = compile_stubs("paddle-stubs", &folder("2.6.2"));
    let impossible: Vec<_> = notes
        .lines()
        .filter(|note| note.contains("can have no stub"))
        .filter_map(|note| note.split('`').nth(1))
        .collect();
    assert_eq!(impossible, ["assign_value"]);
    assert!(kernels > 900, "{kernels}");
}

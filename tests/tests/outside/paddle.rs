//! Paddle's own folders, compiled in.

use crate::REGISTRY;
use op_tests::{Outside, reference};
use serde_json::{Value, json};

const RELEASES: [&str; 3] = ["2022-12", "2.6.2", "2025-02"];

#[test]
#[ignore = "needs the reference data"]
fn each_release_compiles_without_warnings_and_gives_paddles_answers() {
    let outside = Outside::new("releases", &[REGISTRY]);
    for (index, release) in RELEASES.iter().enumerate() {
        let lines =
            std::fs::read_to_string(reference(&format!("paddle/{release}/signatures.jsonl")))
                .unwrap();
        let rows: Vec<Value> = lines.lines().map(|line| line.parse().unwrap()).collect();
        let request = |row: &Value| {
            let slots = row["request"]["inputs"].as_object().unwrap().iter();
            let slots =
                slots.map(|(slot, kinds)| format!(" {slot}={}", kinds[0].as_str().unwrap()));
            format!(
                "{}{}\n",
                row["request"]["op"].as_str().unwrap(),
                slots.collect::<String>()
            )
        };
        outside.write("requests.txt", rows.iter().map(request).collect::<String>());
        let program = include_str!("mapper/main.rs").replace(
            "\"yaml\"",
            &json!(reference(&format!("paddle/{release}/yaml"))).to_string(),
        );
        outside.write(&format!("src/bin/release{index}.rs"), program);
        let answers = outside.succeed(&format!("run --bin release{index}"));
        assert_eq!(answers.lines().count(), rows.len());
        for (row, answer) in rows.iter().zip(answers.lines()) {
            assert_eq!(
                answer.parse::<Value>().unwrap(),
                row["answer"],
                "{release}: {row}"
            );
        }
    }
}

#[test]
#[ignore = "needs the reference data"]
fn every_planted_fault_is_a_compile_error_at_its_place() {
    let outside = Outside::new("faults", &[REGISTRY]);
    let table = std::fs::read_to_string(reference("faults/expected.tsv")).unwrap();
    let rows: Vec<Vec<_>> = table
        .lines()
        .skip(1)
        .map(|line| line.split('\t').collect())
        .collect();
    for case in rows.iter().map(|row| row[0]).chain(["clean"]) {
        let path = reference(&format!("faults/{case}"));
        outside.write(
            &format!("src/bin/{case}.rs"),
            format!("#[op_registry::ops({path:?}, deny_warnings)] mod nn {{}} fn main() {{}}"),
        );
    }
    let messages = outside.messages();
    assert_eq!((messages.len(), rows.len()), (18, 18), "{messages:#?}");
    for row in rows {
        let message = messages
            .iter()
            .find(|message| message.target == row[0])
            .unwrap();
        let sentence = message
            .text
            .lines()
            .next()
            .unwrap()
            .split_once(&format!("/{}:", row[1]));
        assert!(
            message.level == "error"
                && sentence.is_some_and(|(_, sentence)| sentence.contains(row[2])),
            "{message:#?}"
        );
    }
}

//! Damaged files give an error or a sound graph, and never a panic.
//!
//! `OPREG_MUTATIONS` sets how many of each kind are tried.

use crate::control_flow::{self, assert_single_assignment};
use crate::support::{counting, vector};
use crate::{npy::written, paddle3};
use op_cpu::Cpu;
use op_model::{Executor, Graph, Inspection, npy};
use op_registry::Registry;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value as Json, json};

fn config() -> Config {
    Config {
        cases: std::env::var("OPREG_MUTATIONS").map_or(1500, |count| count.parse().unwrap()),
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}

/// `original` with a few bytes changed, dropped, added or copied from elsewhere in it.
fn damaged(original: Vec<u8>) -> impl Strategy<Value = Vec<u8>> {
    let edit = (0..8u8, any::<Index>(), any::<Index>(), any::<u8>());
    prop::collection::vec(edit, 1..4).prop_map(move |edits| {
        let mut bytes = original.clone();
        for (kind, at, from, byte) in edits {
            let (at, from) = (at.index(bytes.len()), from.index(bytes.len()));
            match kind {
                0 => _ = bytes.remove(at),
                1 => bytes.insert(at, byte),
                2 => bytes[at] = byte,
                3 => bytes[at] ^= 1 << (byte % 8),
                4 => bytes[at] = byte % 20,
                5 => bytes[at] = bytes[from],
                _ => {
                    let length = usize::from(byte % 12).min(bytes.len() - at.max(from));
                    bytes.copy_within(from..from + length, at);
                }
            }
        }
        bytes
    })
}

fn pointers(json: &Json, path: String, all: &mut Vec<String>) {
    match json {
        Json::Array(items) => (items.iter().enumerate())
            .for_each(|(index, item)| pointers(item, format!("{path}/{index}"), all)),
        Json::Object(entries) => {
            (entries.iter()).for_each(|(key, item)| pointers(item, format!("{path}/{key}"), all));
        }
        _ => {}
    }
    all.push(path);
}

/// Valid JSON in which a few nodes are others, which reaches further than damaged bytes do.
fn rearranged(original: Json) -> impl Strategy<Value = String> {
    let mut paths = Vec::new();
    pointers(&original, String::new(), &mut paths);
    let names = "1.while 1.if 1.add_ 1.fetch 1.data 1.array_write_ 1.array_pop 1.assign_out_ \
        1.select_input 1.array_to_tensor 0.combine 0.split 0.slice 2.yield 0.t_vec NULL p";
    let odd = json!([
        null,
        [],
        {},
        -2,
        -1,
        0,
        1,
        2,
        5,
        11,
        i64::MIN,
        u64::MAX,
        1e300
    ]);
    let odd = odd
        .as_array()
        .unwrap()
        .iter()
        .cloned()
        .chain(names.split(' ').map(Json::from));
    let edit = (
        select(paths.clone()),
        any::<Index>(),
        prop::option::of(select(Vec::from_iter(odd))),
    );
    prop::collection::vec(edit, 1..4).prop_map(move |edits| {
        let mut json = original.clone();
        for (path, other, odd) in edits {
            let key = |path: &'_ str| path.rsplit('/').next().map(str::to_owned);
            let alike: Vec<_> = paths.iter().filter(|it| key(it) == key(&path)).collect();
            let new = odd.or_else(|| original.pointer(alike[other.index(alike.len())]).cloned());
            if let Some((node, new)) = json.pointer_mut(&path).zip(new) {
                *node = new;
            }
        }
        json.to_string()
    })
}

/// Does all that can be done with a program, if it loads.
fn exercise(program: Vec<u8>) {
    let Ok(mut graph) = Graph::parse(program) else {
        return;
    };
    assert_single_assignment(&graph);
    _ = graph.read_weights(&control_flow::sample().weight_bytes()[..]);
    let inspection = Inspection::new(Registry::global(), &graph);
    assert!(!format!("{inspection}{}{}", inspection.mlir(), inspection.dot()).is_empty());
    if let Ok(executor) = Executor::<Cpu>::new(Registry::global(), &graph) {
        let inputs = [("x", vector(&[1.0, 2.0]))];
        _ = executor
            .with_max_rounds(10)
            .run(&mut Default::default(), &inputs);
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn of_a_pdmodel(bytes in damaged(control_flow::sample().bytes())) {
        exercise(bytes);
    }

    #[test]
    fn of_json_text(bytes in damaged(paddle3::sample().to_string().into())) {
        exercise(bytes);
    }

    #[test]
    fn of_json_structure(text in rearranged(paddle3::sample())) {
        exercise(text.into());
    }

    #[test]
    fn of_weights(bytes in damaged(control_flow::sample().weight_bytes())) {
        let mut graph = control_flow::sample().graph();
        if graph.read_weights(&bytes[..]).is_ok() {
            let weight = graph[graph.find("w").unwrap()].value.clone().unwrap();
            prop_assert_eq!(weight.shape(), [2]);
            prop_assert!(bytes.ends_with(weight.bytes()));
        }
    }

    #[test]
    fn of_npy(bytes in damaged(written(&counting(&[2, 3])))) {
        if let Ok(tensor) = npy::read(&bytes[..]) {
            prop_assert!(tensor.bytes().len() < bytes.len());
            prop_assert_eq!(npy::read(&written(&tensor)[..]), Ok(tensor));
        }
    }
}

//! Finding a model's files.

use crate::pdmodel::{Program, op, saved_tensor};
use crate::support::{assert_says, run, vector};
use op_model::Graph;
use std::fs;
use tempfile::TempDir;

/// `x - b + a`, with `b` declared first.
fn program() -> Program {
    let mut program = Program::new(&[1]);
    program
        .weight("b", vector(&[10.0]))
        .weight("a", vector(&[200.0]));
    program.push(op("elementwise_sub X=x Y=b -> Out=y"));
    program
        .push(op("elementwise_add X=y Y=a -> Out=z"))
        .fetch("z");
    program
}

fn folder(files: &[(&str, &[u8])]) -> TempDir {
    let folder = TempDir::with_prefix("modèle à 模型 ").unwrap();
    for (name, bytes) in files {
        fs::write(folder.path().join(name), bytes).unwrap();
    }
    folder
}

#[test]
fn every_layout_loads_by_folder_and_by_file() {
    let (bytes, weights) = (program().bytes(), program().weight_bytes());
    let [a, b] = ["a", "b"].map(|name| saved_tensor(&program().weights[name]));
    let layouts: [&[(&str, &[u8])]; 5] = [
        &[
            ("inference.pdmodel", &bytes),
            ("inference.pdiparams", &weights),
        ],
        &[
            ("v1.2.pdmodel", &bytes),
            ("v1.2.pdiparams", &weights),
            ("config.json", b"{}"),
            ("._v1.2.pdmodel", b""),
        ],
        &[("__model__", &bytes), ("__params__", &weights)],
        &[("model", &bytes), ("params", &weights)],
        &[("__model__", &bytes), ("a", &a), ("b", &b)],
    ];
    for files in layouts {
        let folder = folder(files);
        for path in [folder.path(), &folder.path().join(files[0].0)] {
            assert_eq!(
                run(&Graph::load(path).unwrap(), vector(&[1.0])),
                [vector(&[191.0])]
            );
        }
    }
}

#[test]
fn a_program_loads_without_its_weights() {
    let graph = Graph::load(folder(&[("inference.pdmodel", &program().bytes())])).unwrap();
    let weight = &graph[graph.find("a").unwrap()];
    assert!(weight.persistable && weight.value.is_none());
}

#[test]
fn the_file_at_fault_is_named() {
    let (bytes, a) = (program().bytes(), saved_tensor(&vector(&[0.0])));
    let load = |files: &[(&str, &[u8])]| Graph::load(folder(files));
    assert_says(load(&[]), &["holds no `.pdmodel`"]);
    assert_says(
        load(&[("a.pdmodel", &bytes), ("b.pdmodel", &bytes)]),
        &["a.pdmodel, b.pdmodel"],
    );
    assert_says(
        load(&[("m.pdmodel", &bytes), ("m.pdiparams", &a)]),
        &["m.pdiparams: weight `b`"],
    );
    let error = load(&[("__model__", &bytes), ("a", &a)]).unwrap_err();
    assert!(error.path().unwrap().ends_with("b"));
    assert_says(Graph::load("no/such/model"), &["no/such/model: "]);
}

#[test]
fn a_weights_name_cannot_lead_out_of_the_folder() {
    let one = saved_tensor(&vector(&[0.0]));
    let outer = folder(&[("outside", &one)]);
    let inner = outer.path().join("model");
    fs::create_dir(&inner).unwrap();
    let mut program = Program::new(&[1]);
    program
        .weight("a", vector(&[0.0]))
        .weight("../outside", vector(&[0.0]));
    fs::write(inner.join("__model__"), program.bytes()).unwrap();
    fs::write(inner.join("a"), one).unwrap();
    assert_says(Graph::load(inner), &["`../outside`", "outside its folder"]);
}

#[test]
fn a_weights_sequence_offsets_are_skipped() {
    let mut graph = Program::new(&[1]).weight("w", vector(&[0.0])).graph();
    let tensor = saved_tensor(&vector(&[5.0]));
    let offsets = [1u64, 16, 0, 1].map(u64::to_le_bytes).concat();
    graph
        .read_weights(&[&tensor[..4], &offsets, &tensor[12..]].concat()[..])
        .unwrap();
    assert_eq!(graph[graph.find("w").unwrap()].value, Some(vector(&[5.0])));
}

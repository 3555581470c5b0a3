//! Loops, branches and tensor arrays of a `.pdmodel`.

use crate::pdmodel::{Program, full, op, scale};
use crate::support::{assert_close, assert_says, counting, run, try_run, vector};
use op_cpu::Cpu;
use op_model::{BlockId, Executor, Graph, Role, VarId};
use op_registry::DataType::{Bool, F32, I64};
use op_registry::Registry;
use std::collections::HashSet;

/// Runs `body` with `counter` from 0 to below `end`.
fn count_up(program: &mut Program, counter: &str, end: &str, body: impl FnOnce(&mut Program)) {
    let test = || {
        op(&format!(
            "less_than X={counter} Y={end} -> Out={counter}_ok:bool"
        ))
    };
    program.push(full(counter, I64, 0.0)).push(test());
    program.repeat_while(&format!("{counter}_ok"), |program| {
        body(program);
        program
            .push(op(&format!("increment X={counter} -> Out={counter}")))
            .push(test());
    });
}

/// Doubles `x` in place, `rounds` times.
fn doubling(rounds: f32) -> Program {
    let mut program = Program::new(&[-1]);
    program
        .push(full("n", I64, rounds))
        .push(op("assign X=x -> Out=start"));
    count_up(&mut program, "i", "n", |body| {
        body.push(scale("x", "x", 2.0, 0.0));
    });
    program.fetch("x").fetch("start");
    program
}

/// `x + 1` if `x` is positive, else `-x`, as `paddle.static.nn.cond` saves it.
fn branching() -> Program {
    let mut program = Program::new(&[1]);
    program
        .variable("a", "float32")
        .variable("b", "float32")
        .push(full("zero", F32, 0.0))
        .push(op("greater_than X=x Y=zero -> Out=yes:bool"))
        .push(op("logical_not X=yes -> Out=no:bool"))
        .only_if("yes", |then| _ = then.push(scale("x", "a", 1.0, 1.0)))
        .only_if("no", |otherwise| {
            _ = otherwise.push(scale("x", "b", -1.0, 0.0))
        })
        .push(
            op("cast X=yes -> Out=mask:int32")
                .with_attr("in_dtype", 0)
                .with_attr("out_dtype", 2),
        )
        .push(op("select_input Mask=mask X=b,a -> Out=y"))
        .fetch("y");
    program
}

/// Puts `x`, `2x` and `4x` in the array `all`.
fn collecting() -> Program {
    let mut program = Program::new(&[-1]);
    program.variable("all", "array").push(full("n", I64, 3.0));
    count_up(&mut program, "i", "n", |body| {
        body.push(op("write_to_array X=x I=i -> Out=all"))
            .push(scale("x", "x", 2.0, 0.0));
    });
    program
}

/// A program with every role, a weight and an attribute of each common type.
pub(crate) fn sample() -> Program {
    let mut program = collecting();
    program
        .weight("w", vector(&[1.0, -1.0]))
        .push(op("tensor_array_to_tensor X=all -> Out=rows").with_attr("use_stack", true))
        .push(op("elementwise_mul X=rows Y=w -> Out=y").with_attr("axis", -1))
        .push(full("yes", Bool, 1.0))
        .only_if("yes", |then| _ = then.push(op("relu X=y -> Out=y")))
        .push(op("transpose2 X=y -> Out=z").with_attr("axis", [1, 0]))
        .version("elementwise_mul", 1)
        .fetch("z");
    program
}

#[test]
fn a_loop_carries_what_it_writes() {
    for (rounds, factor) in [(3.0, 8.0), (1.0, 2.0), (0.0, 1.0)] {
        let outputs = run(&doubling(rounds).graph(), vector(&[1.0, 3.0]));
        assert_close(&outputs[0], &[2], &[factor, 3.0 * factor]);
        assert_close(&outputs[1], &[2], &[1.0, 3.0]);
    }
}

#[test]
fn a_loop_carries_nothing_that_nobody_reads() {
    let mut program = Program::new(&[-1]);
    program
        .variable("scratch", "float32")
        .push(full("n", I64, 2.0));
    count_up(&mut program, "i", "n", |body| {
        body.push(scale("x", "scratch", 2.0, 0.0))
            .push(op("assign X=scratch -> Out=x"));
    });
    let graph = program.fetch("x").graph();
    let operands = graph
        .all_ops()
        .find(|op| op.role == Role::While)
        .unwrap()
        .reads();
    let carried: Vec<_> = operands[1..]
        .iter()
        .map(|&id| graph[id].name().as_str())
        .collect();
    assert_eq!(carried, ["x", "i"]);
}

#[test]
fn an_inner_loop_writes_the_roots_variable() {
    let mut program = Program::new(&[1]);
    program
        .push(full("n", I64, 4.0))
        .push(full("total", F32, 0.0));
    count_up(&mut program, "i", "n", |outer| {
        count_up(outer, "j", "i", |inner| {
            inner.push(op("elementwise_add X=total Y=x -> Out=total"));
        });
    });
    assert_close(
        &run(&program.fetch("total").graph(), vector(&[1.5]))[0],
        &[1],
        &[9.0],
    );
}

#[test]
fn an_inner_variable_hides_an_outer_one() {
    let mut program = Program::new(&[1]);
    program
        .push(full("yes", Bool, 1.0))
        .push(scale("x", "y", 2.0, 0.0))
        .only_if("yes", |then| {
            then.variable("y", "float32")
                .push(scale("x", "y", 5.0, 0.0));
        });
    assert_close(
        &run(&program.fetch("y").graph(), vector(&[1.0]))[0],
        &[1],
        &[2.0],
    );
}

#[test]
fn either_branch_is_selected() {
    let graph = branching().graph();
    assert_close(&run(&graph, vector(&[2.0]))[0], &[1], &[3.0]);
    assert_close(&run(&graph, vector(&[-5.0]))[0], &[1], &[5.0]);
}

#[test]
fn a_skipped_block_leaves_the_earlier_value() {
    let mut program = Program::new(&[1]);
    program
        .push(full("no", Bool, 0.0))
        .only_if("no", |then| _ = then.push(scale("x", "x", 9.0, 0.0)));
    assert_close(
        &run(&program.fetch("x").graph(), vector(&[4.0]))[0],
        &[1],
        &[4.0],
    );
}

#[test]
fn reading_what_a_skipped_block_would_write_is_an_error() {
    let graph = branching().push(op("relu X=a -> Out=z")).fetch("z").graph();
    assert_says(try_run(&graph, vector(&[-1.0])), &["relu", "`a"]);
    let graph = branching().fetch("a").graph();
    assert_says(
        try_run(&graph, vector(&[-1.0])),
        &["output 1", "nothing has written"],
    );
}

#[test]
fn a_condition_has_one_element() {
    let mut program = Program::new(&[-1]);
    let graph = program.only_if("x", |_| {}).fetch("x").graph();
    assert_says(
        try_run(&graph, counting(&[2])),
        &["conditional_block", "one element"],
    );
}

#[test]
fn an_endless_loop_is_stopped() {
    let mut program = Program::new(&[1]);
    let graph = program
        .push(full("yes", Bool, 1.0))
        .repeat_while("yes", |_| {})
        .fetch("x")
        .graph();
    let executor = Executor::<Cpu>::new(Registry::global(), &graph)
        .unwrap()
        .with_max_rounds(50);
    let outcome = executor.run(&mut Default::default(), &[("x", vector(&[0.0]))]);
    assert_says(outcome, &["op 2 (`while`)", "50 rounds"]);
}

#[test]
fn arrays_are_joined_read_and_sliced() {
    let join = |text| op(&format!("tensor_array_to_tensor {text}"));
    let slice = |out, start: i32, end: i32| {
        let slice = op(&format!("slice Input=all -> Out={out}")).with_attr("axes", [0]);
        slice.with_attr("starts", [start]).with_attr("ends", [end])
    };
    let mut program = collecting();
    program
        .push(
            join("X=all -> Out=stacked")
                .with_attr("axis", -1)
                .with_attr("use_stack", true),
        )
        .push(slice("tail:array", 1, 99))
        .push(join("X=tail -> Out=joined OutIndex=sizes:int32"))
        .push(slice("last", -1, 99))
        .push(op("lod_array_length X=all -> Out=length:int64"));
    for name in ["stacked", "joined", "sizes", "last", "length"] {
        program.fetch(name);
    }
    let outputs = run(&program.graph(), vector(&[1.0, 3.0]));
    assert_close(&outputs[0], &[2, 3], &[1.0, 2.0, 4.0, 3.0, 6.0, 12.0]);
    assert_close(&outputs[1], &[4], &[2.0, 6.0, 4.0, 12.0]);
    assert_close(&outputs[2], &[2], &[2.0, 2.0]);
    assert_close(&outputs[3], &[2], &[4.0, 12.0]);
    assert_close(&outputs[4], &[1], &[3.0]);
}

#[test]
fn writing_an_array_leaves_its_copy_alone() {
    let mut program = collecting();
    program
        .push(op("assign X=all -> Out=copy:array"))
        .push(full("first", I64, 0.0))
        .push(op("write_to_array X=x I=first -> Out=all"))
        .push(op("read_from_array X=all I=first -> Out=new"))
        .push(op("read_from_array X=copy I=first -> Out=old"));
    let outputs = run(&program.fetch("new").fetch("old").graph(), vector(&[1.0]));
    assert_eq!(outputs, [vector(&[8.0]), vector(&[1.0])]);
}

#[test]
fn an_index_past_an_array_is_an_error() {
    for text in [
        "read_from_array X=all I=far -> Out=y",
        "write_to_array X=x I=far -> Out=all",
    ] {
        let graph = collecting()
            .push(full("far", I64, 1e15))
            .push(op(text))
            .fetch("x")
            .graph();
        assert_says(try_run(&graph, vector(&[1.0])), &["outside an array of 3"]);
    }
}

/// Asserts what [`Graph`] promises: one write for each variable, before every read.
pub(crate) fn assert_single_assignment(graph: &Graph) {
    fn walk(graph: &Graph, block: BlockId, mut seen: HashSet<VarId>, all: &mut HashSet<VarId>) {
        let given = |id: &VarId| {
            let variable = &graph[*id];
            variable.unset || variable.persistable || variable.value.is_some()
        };
        for &id in &graph[block].arguments {
            assert!(all.insert(id) && seen.insert(id) && !given(&id));
        }
        for op in graph.ops(block) {
            assert!(
                op.reads().iter().all(|id| seen.contains(id) || given(id)),
                "{op}"
            );
            op.blocks
                .iter()
                .for_each(|&inner| walk(graph, inner, seen.clone(), all));
            for id in op.writes() {
                assert!(all.insert(id) && seen.insert(id) && !given(&id), "{op}");
            }
        }
        assert!(
            graph[block]
                .results
                .iter()
                .all(|id| seen.contains(id) || given(id))
        );
    }
    walk(graph, BlockId::ROOT, HashSet::new(), &mut HashSet::new());
}

#[test]
fn inputs_and_outputs_keep_their_names() {
    let graph = doubling(1.0).fetch("i").graph();
    let name = |id: VarId| graph[id].name().as_str();
    assert_eq!(
        [graph.inputs()[0], graph.outputs()[2]].map(name),
        ["x", "i"]
    );
}

#[test]
fn every_variable_is_written_once() {
    for program in [doubling(2.0), branching(), sample()] {
        assert_single_assignment(&program.graph());
    }
}

use crate::{apply, graph, lower, op_types, output_shape};
use op_model::{ArrayOp, Op, Role, VarId, Variable, builder::GraphBuilder};
use op_registry::TensorKind;

/// A loop that carries one value, while the mean of `x` is not zero.
fn repeat(
    b: &mut GraphBuilder,
    x: VarId,
    start: VarId,
    step: &dyn Fn(&mut GraphBuilder, VarId) -> VarId,
) -> VarId {
    let (condition, body) = (apply(b, Op::new("mean"), x), b.graph_mut().add_block());
    let outer = b.enter(body);
    let carried = b.input(Variable::new("carried"));
    let next = step(b, carried);
    b.graph_mut()[body].results = vec![condition, next];
    b.enter(outer);
    let result = b.variable("result");
    b.push(Op::built_in(
        Role::While,
        [condition, start],
        [body],
        [result],
    ));
    result
}

fn double(b: &mut GraphBuilder, x: VarId) -> VarId {
    let out = b.variable("doubled");
    b.push(
        Op::new("concat")
            .with_input("X", [x, x])
            .with_output("Out", [out]),
    );
    out
}

#[test]
fn a_loop_keeps_the_sizes_that_no_round_changes() {
    let graph = graph(&[2, 3], |b, x| {
        let same = repeat(b, x, x, &|b, y| apply(b, Op::new("relu"), y));
        vec![same, repeat(b, x, x, &double)]
    });
    let model = lower(&graph, 11).unwrap();
    assert_eq!(output_shape(&model, 0), [Some(2), Some(3)]);
    assert_eq!(output_shape(&model, 1), [None, Some(3)]);
}

#[test]
fn loops_nested_to_the_limit_are_lowered_in_bounded_time() {
    // Each level needs a second try, which would be 2^63 in all.
    fn nest(b: &mut GraphBuilder, x: VarId, depth: usize) -> VarId {
        repeat(b, x, x, &|b, y| {
            let inner = if depth > 1 { nest(b, x, depth - 1) } else { y };
            double(b, inner)
        })
    }
    let graph = graph(&[2, 3], |b, x| vec![nest(b, x, op_model::limits::NESTING)]);
    assert_eq!(output_shape(&lower(&graph, None).unwrap(), 0)[0], None);
}

#[test]
fn a_loop_that_changes_a_rank_is_refused() {
    let unsqueeze =
        |b: &mut GraphBuilder, y| apply(b, Op::new("unsqueeze2").with_attr("axes", [0]), y);
    let graph = graph(&[2, 3], |b, x| vec![repeat(b, x, x, &unsqueeze)]);
    assert!(
        lower(&graph, None)
            .unwrap_err()
            .to_string()
            .contains("rank")
    );
}

#[test]
fn branches_give_what_their_shapes_have_in_common() {
    let graph = graph(&[2, 3], |b, x| {
        let condition = apply(b, Op::new("mean"), x);
        let [then, otherwise] = [(); 2].map(|()| b.graph_mut().add_block());
        let mut unset = Variable::new("unset");
        unset.unset = true;
        let unset = b.graph_mut().add_variable(unset);
        let outer = b.enter(then);
        b.graph_mut()[then].results = vec![double(b, x), x];
        b.graph_mut()[otherwise].results = vec![x, unset];
        b.enter(outer);
        let outputs = vec![b.variable("either"), b.variable("one")];
        b.push(Op::built_in(
            Role::If,
            [condition],
            [then, otherwise],
            outputs.clone(),
        ));
        outputs
    });
    let model = lower(&graph, 11).unwrap();
    assert_eq!(op_types(&model), ["ReduceMean", "Cast", "If"]);
    assert_eq!(output_shape(&model, 0), [None, Some(3)]);
    assert_eq!(output_shape(&model, 1), [Some(2), Some(3)]);
}

fn on_array(b: &mut GraphBuilder, op: ArrayOp, operands: &[VarId]) -> VarId {
    let result = b.variable("array");
    if !matches!(op, ArrayOp::Length | ArrayOp::Join { .. }) {
        b.graph_mut()[result].kind = TensorKind::TensorArray;
    }
    b.push(Op::built_in(
        Role::Array(op),
        operands.iter().copied(),
        [],
        [result],
    ));
    result
}

#[test]
fn an_array_that_a_loop_fills_names_its_opset() {
    let graph = graph(&[2, 3], |b, x| {
        let empty = on_array(b, ArrayOp::New, &[]);
        let full = repeat(b, x, empty, &|b, array| {
            let end = on_array(b, ArrayOp::Length, &[array]);
            on_array(b, ArrayOp::Write, &[array, end, x])
        });
        vec![on_array(
            b,
            ArrayOp::Join {
                axis: 0,
                stack: true,
            },
            &[full],
        )]
    });
    assert!(
        lower(&graph, 11)
            .unwrap_err()
            .to_string()
            .contains("pass `--opset 14`")
    );
    assert_eq!(output_shape(&lower(&graph, 14).unwrap(), 0).len(), 3);
}

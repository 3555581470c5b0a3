//! Replaces the nodes that OpenVINO computes otherwise than ONNX defines them, and adds outputs
//! that tell when a run has gone past what it computes exactly.

use crate::constant::is_float;
use crate::{Context, Model, Val, onnx, onnx::build, problem::refuse};
use op_model::{BlockId, HostTensor, Op, OpRef, VarId};
use op_registry::{DataType, Result, TensorKind};

/// It keeps integers in 32 bits, and computes with many as `float32`.
pub(super) const LARGEST_INTEGER: i64 = 1 << 24;
/// A stable sort numbers each pair of positions.
const LONGEST_SORT: i64 = 46_340;
/// A `Unique` of slices compares each pair.
const MOST_COMPARISONS: i64 = 1 << 28;

/// The nodes that can make an integer larger.
const GROWING: [&str; 10] = [
    "Add",
    "Sub",
    "Mul",
    "Pow",
    "Cast",
    "CumSum",
    "MatMul",
    "Einsum",
    "ReduceSum",
    "ReduceProd",
];

/// The model for OpenVINO. It has more outputs, of which the last counts integers that were too large.
pub(super) fn adapt(model: &Model) -> Result<Model> {
    let g = Context::over(model.graph.clone(), model.opset);
    let mut too_large = g.int(0);
    for (block, _) in model.graph.blocks() {
        g.state_mut().builder.graph_mut()[block].ops.clear();
        g.within(block, || {
            model.graph.ops(block).try_for_each(|op| -> Result<()> {
                let node = Node { g: &g, op };
                match node.replacement()? {
                    None => _ = g.state_mut().builder.push(Op::clone(&op)),
                    Some(values) => node.give(&values),
                }
                if let Some(count) = node.too_large().filter(|_| block == BlockId::ROOT) {
                    too_large = &too_large + count;
                }
                Ok(())
            })
        })?;
    }
    let too_large = too_large.copy().id;
    let builder = std::mem::take(&mut g.state_mut().builder);
    // It reuses the memory of a branch's result too early, unless that is an output.
    let source = &model.graph;
    let branches = source.ops(BlockId::ROOT).filter(|op| op.op_type == "If");
    let is_dynamic = |id: &VarId| {
        source[*id].kind == TensorKind::Dense
            && source[*id]
                .shape
                .as_ref()
                .is_some_and(|shape| shape.contains(&None))
    };
    let kept = branches
        .flat_map(|op| op.writes())
        .filter(is_dynamic)
        .filter(|id| !source.outputs().contains(id));
    let mut graph = builder.finish(kept.chain([too_large]));
    graph.prune(|_| true);
    Ok(Model {
        graph,
        opset: model.opset,
    })
}

struct Node<'a> {
    g: &'a Context,
    op: OpRef<'a>,
}

fn is_empty(value: &Val) -> bool {
    value.variable().kind == TensorKind::Dense
        && value
            .known_dims()
            .is_some_and(|dims| dims.contains(&Some(0)))
}

impl Node<'_> {
    fn values(&self, ids: &[VarId]) -> Vec<Val> {
        ids.iter().map(|&id| Val::new(self.g, id)).collect()
    }

    /// Makes these the node's outputs.
    fn give(&self, values: &[Val]) {
        for (value, output) in values.iter().zip(self.values(&self.op.writes())) {
            let declared = output.variable().shape.clone();
            build::identity(value)
                .giving_out(&output)
                .build(&mut self.g.clone());
            self.g.state_mut().builder.graph_mut()[output.id].shape = declared;
        }
    }

    fn replacement(&self) -> Result<Option<Vec<Val>>> {
        let (inputs, outputs) = (
            self.values(&self.op.reads()),
            self.values(&self.op.writes()),
        );
        // It crashes on many nodes that give nothing.
        let nothing = |output: &Val| {
            let shape: Vec<_> = output
                .variable()
                .shape
                .clone()?
                .into_iter()
                .collect::<Option<_>>()?;
            Some(
                self.g
                    .constant(HostTensor::new(output.dtype(), shape, Vec::new()).ok()?),
            )
        };
        if let Some(all) = outputs
            .iter()
            .map(|output| nothing(output).filter(is_empty))
            .collect()
        {
            return Ok(Some(all));
        }
        Ok(match (self.op.op_type.as_str(), &inputs[..]) {
            ("Cast", [x]) if is_float(x.dtype()) && outputs[0].dtype() == DataType::Bool => {
                Some(vec![x.equal(0).not()])
            }
            // It takes a NaN for greater.
            ("Greater", [a, b]) => Some(vec![b.less(a)]),
            ("Add" | "Sub" | "Mul" | "Cast", _) => {
                self.wrapped(&inputs, outputs[0].dtype()).map(|it| vec![it])
            }
            ("ScatterND" | "ScatterElements", [x, _, updates]) if is_empty(updates) => {
                Some(vec![x.clone()])
            }
            ("ScatterND", [x, rows, updates]) => self.scatter(x, rows, updates)?,
            ("Range", [start, limit, step]) if outputs[0].dim(0).is_none() => {
                // It counts a range that goes the wrong way from its other end.
                let limit = step
                    .less(0)
                    .select(&limit.minimum(start), limit.maximum(start));
                Some(vec![
                    build::range(start, &limit, step).build(&mut self.g.clone()),
                ])
            }
            ("TopK", [x, k]) => self.stable_sort(x, k)?,
            ("Unique", [x]) => self.unique_slices(x)?,
            ("NonMaxSuppression", [boxes, scores, limit, overlap, least @ ..]) => {
                // It also drops a box whose overlap only reaches the threshold.
                let above = |known: Vec<op_registry::Scalar>| {
                    (known[0].to_f64() as f32).next_up().max(f32::MIN_POSITIVE)
                };
                overlap.scalars().map(above).map(|overlap| {
                    let call = build::non_max_suppression(boxes, scores)
                        .limit(limit)
                        .score_threshold(least.first());
                    vec![
                        call.iou_threshold(&self.g.vector(DataType::F32, &[overlap]))
                            .build(&mut self.g.clone()),
                    ]
                })
            }
            _ => None,
        })
    }

    /// Narrow integers must wrap round, and it stops them at their bounds.
    fn wrapped(&self, inputs: &[Val], dtype: DataType) -> Option<Val> {
        let (least, count) = match dtype {
            DataType::U8 => (0, 1 << 8),
            DataType::I8 => (-128, 1 << 8),
            _ => return None,
        };
        let wide = |at: usize| inputs[at].cast(DataType::I32);
        let exact = match self.op.op_type.as_str() {
            "Add" => wide(0) + wide(1),
            "Sub" => wide(0) - wide(1),
            "Mul" => wide(0) * wide(1),
            _ if is_float(inputs[0].dtype()) => return None,
            _ => wide(0),
        };
        let rest = build::r#mod(&(&exact - least), &exact.like(count)).build(&mut self.g.clone());
        Some((rest + least).cast(dtype))
    }

    /// With no coordinates each update is for all of `x`, and it adds only the first.
    fn scatter(&self, x: &Val, rows: &Val, updates: &Val) -> Result<Option<Vec<Val>>> {
        let adds = onnx::ScatterNd::view(&self.op)?.reduction()? == onnx::Reduction::Add;
        let outer: Vec<_> = (0..rows.rank() - 1).collect();
        Ok((adds && rows.dim(-1) == Some(0)).then(|| vec![x + updates.reduce_sum(&outer, false)]))
    }

    /// Where all elements are sorted, equal ones must keep their order.
    fn stable_sort(&self, x: &Val, k: &Val) -> Result<Option<Vec<Val>>> {
        let top = onnx::TopK::view(&self.op)?;
        let (axis, largest) = (top.axis()?, top.largest()?);
        let Some(len) = x.dim(axis).filter(|&len| len > 1 && k.is(len as f64)) else {
            return Ok(None);
        };
        if len > LONGEST_SORT {
            refuse!(
                "OpenVINO cannot keep the order of equal elements in a sort of more than {LONGEST_SORT}"
            );
        }
        let (sorted, places) = x.top_k(k, axis, largest);
        let before = self
            .g
            .concat(&[sorted.slice(axis, 0, 1), sorted.slice(axis, 0, -1)], axis);
        let group = sorted.equal(before).not().cast(DataType::I64).cumsum(axis);
        let (_, order) = (group * len + &places).top_k(k, axis, false);
        Ok(Some(vec![sorted, places.gather_elements(axis, &order)]))
    }

    /// It takes some different slices for equal, so this ranks them, and finds the distinct ranks.
    fn unique_slices(&self, x: &Val) -> Result<Option<Vec<Val>>> {
        let (g, unique) = (&mut self.g.clone(), onnx::Unique::view(&self.op)?);
        let Some(axis) = unique.axis()? else {
            return Ok(None);
        };
        let dims = [x.dims(), vec![x.dim(axis)]].concat();
        if crate::infer::product(&dims).is_some_and(|all| all > MOST_COMPARISONS) {
            refuse!("OpenVINO cannot find the distinct slices of so large a tensor");
        }
        let rows = build::flatten(&x.move_axis(axis, 0)).build(g);
        let (own, other) = (rows.unsqueeze(&[1]), rows.unsqueeze(&[0]));
        let first_difference = build::arg_max(&own.equal(&other).not().cast(DataType::I32))
            .axis(2)
            .build(g);
        let is_after = other
            .less(own)
            .cast(DataType::I64)
            .gather_elements(2, &first_difference);
        let ranks = is_after.reduce_sum(&[1, 2], false);
        let (_, firsts, inverse, counts) = build::unique(&ranks).sorted(unique.sorted()?).build(g);
        Ok(Some(vec![x.gather(axis, &firsts), firsts, inverse, counts]))
    }

    /// How many of the integers that it gives are too large, if any can be.
    fn too_large(&self) -> Option<Val> {
        let (inputs, output) = (
            self.values(&self.op.reads()),
            self.values(&self.op.writes()).pop()?,
        );
        let is_wide = matches!(output.dtype(), DataType::I32 | DataType::I64);
        if !is_wide || is_empty(&output) || !GROWING.contains(&&*self.op.op_type) {
            return None;
        }
        // These two may wrap all the way round.
        let float = |value: &Val| value.cast(DataType::F32);
        let size = match (self.op.op_type.as_str(), &inputs[..]) {
            ("Mul", [a, b]) => float(a) * float(b),
            ("Cast", [x]) if is_float(x.dtype()) => float(x),
            ("Cast", _) => return None,
            _ => float(&output),
        };
        let fits = size.abs().less(LARGEST_INTEGER);
        Some(
            fits.not()
                .cast(DataType::I64)
                .reshape(&[-1])
                .reduce_sum(&[0], false),
        )
    }
}

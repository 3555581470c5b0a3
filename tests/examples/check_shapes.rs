//! Runs the cases in the folders that it is given, and checks each op's shape function against the
//! tensors that the op really takes and gives: with all sizes, with none, and with every other one.

use op_cpu::Cpu;
use op_model::{BlockId, Executor, Graph, HostTensor, Known, OpRef, Role, VarId, npy};
use op_registry::{AnyTensor, AttrValue, Registry, TensorKind, TensorMeta};
use std::collections::{BTreeSet, HashMap};
use std::{error::Error, path::Path, process::ExitCode};

/// The ops with a size that the values of a tensor decide.
const SIZED_BY_VALUES: &str = "arange linspace sequence_mask masked_select nonzero unique \
    repeat_interleave viterbi_decode nms multiclass_nms multiclass_nms3 matrix_nms \
    generate_proposals distribute_fpn_proposals";
/// The inputs that hold the size of an interpolation.
const SIZE_SLOTS: [&str; 3] = ["OutSize", "SizeTensor", "Scale"];
/// The ops whose rank, or number of results, a size decides. So does that of a tensor operand.
const RANKED_BY_SIZES: &str = "squeeze unbind unstack gather_nd";

type Real = HashMap<VarId, TensorMeta>;

/// The type of every tensor that the root block's ops read or the model gives.
fn run(case: &Path) -> Result<(Graph, Real), Box<dyn Error>> {
    let mut graph = Graph::load(case)?;
    let read = graph.ops(BlockId::ROOT).flat_map(|op| op.reads());
    let is_tensor = |&id: &VarId| graph[id].kind == TensorKind::Dense && !graph[id].unset;
    let wanted: BTreeSet<_> = read
        .chain(graph.outputs().to_vec())
        .filter(is_tensor)
        .collect();
    graph[BlockId::ROOT].results = wanted.iter().copied().collect();
    let mut inputs = Vec::new();
    for &id in graph.inputs() {
        let name = graph[id].name().as_str();
        inputs.push((name, npy::load(case.join(format!("{name}.npy")))?));
    }
    let tensors = Executor::<Cpu>::new(Registry::global(), &graph)?.run(&mut (), &inputs)?;
    let meta = |tensor: &HostTensor| TensorMeta {
        dtype: tensor.dtype(),
        shape: tensor.shape().iter().copied().map(Some).collect(),
    };
    let real = wanted.into_iter().zip(tensors.iter().map(meta)).collect();
    Ok((graph, real))
}

fn check(op: OpRef<'_>, real: &Real) -> Result<(), String> {
    let registry = Registry::global();
    let definition = registry.find(&op.op_type).map_err(|it| it.to_string())?;
    let schema = definition.schema();
    let is_in = |names: &str| names.split_whitespace().any(|name| name == schema.name);
    let mut readings = schema
        .attrs
        .iter()
        .flat_map(|attr| definition.read(&op, attr));
    let has_operand = readings.any(|reading| matches!(reading.value, AttrValue::Tensor(_)))
        || schema.name.ends_with("interp")
            && SIZE_SLOTS
                .iter()
                .any(|slot| !op.input_variables(slot).is_empty());
    let hidings: [fn(usize) -> bool; 3] = [|_| false, |_| true, |axis| axis % 2 == 0];
    for (nth, is_hidden) in hidings.into_iter().enumerate() {
        let known = |id| {
            let Some(mut meta) = real.get(&id).cloned() else {
                return Known::default();
            };
            let sizes = meta.shape.iter_mut().enumerate();
            sizes.for_each(|(axis, size)| *size = size.filter(|_| !is_hidden(axis)));
            meta.into()
        };
        // Paddle too declares these on the guess that a named axis has size one.
        let is_guess = schema.name == "squeeze" && (nth > 0 || has_operand);
        let inferred = match op.infer(registry, known) {
            _ if is_guess => continue,
            Err(_) if nth > 0 && (has_operand || is_in(RANKED_BY_SIZES)) => continue,
            outcome => outcome.map_err(|it| it.to_string())?,
        };
        for id in op.writes().into_iter().filter(|id| real.contains_key(id)) {
            let found = inferred
                .iter()
                .find(|(result, _)| *result == id)
                .and_then(|(_, known)| known.meta());
            let (inferred, real) = (found.ok_or("a result has no type")?, &real[&id]);
            let may_be_unknown = nth > 0 || has_operand || is_in(SIZED_BY_VALUES);
            let fits = |(a, b): (&Option<usize>, _)| a == b || a.is_none() && may_be_unknown;
            let is_right = (inferred.dtype, inferred.shape.len()) == (real.dtype, real.shape.len())
                && inferred.shape.iter().zip(&real.shape).all(fits);
            if !is_right {
                return Err(format!(
                    "it says {}, not {}",
                    inferred.describe(),
                    real.describe()
                ));
            }
        }
    }
    Ok(())
}

fn cases_in(folder: &Path) -> Vec<Box<Path>> {
    if folder.join("expected_0.npy").exists() {
        return vec![folder.into()];
    }
    let entries = folder.read_dir().into_iter().flatten().flatten();
    entries.flat_map(|entry| cases_in(&entry.path())).collect()
}

fn main() -> ExitCode {
    let (mut checked, mut kinds, mut wrong, mut refused) = (0, BTreeSet::new(), 0, 0);
    for case in std::env::args()
        .skip(1)
        .flat_map(|folder| cases_in(folder.as_ref()))
    {
        // Whether a case may be refused is for `check_outputs.py` to say.
        let Ok((graph, real)) = run(&case) else {
            refused += 1;
            continue;
        };
        for op in graph
            .ops(BlockId::ROOT)
            .filter(|op| op.role == Role::Kernel)
        {
            checked += 1;
            kinds.insert(op.op_type.clone());
            if let Err(fault) = check(op, &real) {
                println!("{}: {op}: {fault}", case.display());
                wrong += 1;
            }
        }
    }
    let kinds = kinds.len();
    println!(
        "{wrong} of {checked} ops of {kinds} kinds have a wrong shape; {refused} cases do not run"
    );
    ExitCode::from(u8::from(wrong > 0 || checked == 0))
}

//! Changes to an op's kernels, their key and its shape function.

use super::compare::{Comparison, or_none};
use op_registry::spec::{Argument, InferMeta, Kernel, KeySource, Slot};
use op_registry::{Schema, TensorKind};

impl Comparison<'_> {
    pub(super) fn kernels(&mut self, old: &[Kernel]) {
        let new = &self.new.kernels;
        let (were, are) = (list(old), list(new));
        if were != are {
            let is_served = |was| new.iter().any(|now| takes_kinds_of(now, was));
            let what = format!("the kernels go from [{were}] to [{are}]");
            self.note(!old.iter().all(is_served), what);
        }
        for (index, was) in old.iter().enumerate() {
            // An op may list one kernel several times, under different conditions.
            let earlier = old[..index].iter().filter(|it| it.name == was.name).count();
            if let Some(now) = new.iter().filter(|it| it.name == was.name).nth(earlier) {
                self.kernel(was, now, were == are);
            }
        }
        self.choice_of_kernel();
    }

    /// `is_list_kept` says that no change to the kinds of tensor has been reported.
    fn kernel(&mut self, was: &Kernel, now: &Kernel, is_list_kept: bool) {
        let (before, after) = (aspects(self.old, was), aspects(self.new, now));
        let is_served = self.new.kernels.iter().any(|it| takes_kinds_of(it, was));
        for ((aspect, old), (_, new)) in before.into_iter().zip(after) {
            if old != new {
                let breaks = aspect == INPUT_KINDS && is_list_kept && !is_served;
                let name = &was.name;
                let what =
                    format!("the {aspect} of the kernel `{name}` go from [{old}] to [{new}]");
                self.note(breaks, what);
            }
        }
    }

    pub(super) fn key_sources(&mut self, part: &str, old: &[KeySource], new: &[KeySource]) {
        let describe = |schema: &Schema, sources: &[KeySource]| {
            let names = sources.iter().map(|source| match *source {
                KeySource::Input(index) => schema.inputs[index].saved.clone(),
                KeySource::ComplexOf(index) => format!("complex({})", schema.inputs[index].saved),
                KeySource::Attr(index) => schema.attrs[index].saved.clone(),
                KeySource::Fixed(dtype) => dtype.to_string(),
            });
            format!("[{}]", joined(names))
        };
        let subject = format!("what decides its kernel's {part}");
        self.fact(&subject, describe(self.old, old), describe(self.new, new));
    }

    pub(super) fn infer_meta(&mut self, old: Option<&InferMeta>) {
        let describe = |schema: &Schema, infer_meta: Option<&InferMeta>| {
            or_none(infer_meta.map(|InferMeta { func, params }| {
                let params = params.iter().map(|param| match param {
                    Argument::Input(index) => schema.inputs[*index].saved.clone(),
                    Argument::Attr(index) => schema.attrs[*index].saved.clone(),
                    Argument::Literal(value) => value.to_string(),
                });
                format!("{func}({})", joined(params))
            }))
        };
        let new = self.new.infer_meta.as_ref();
        self.fact(
            "its shape function",
            describe(self.old, old),
            describe(self.new, new),
        );
    }
}

const INPUT_KINDS: &str = "input kinds";

/// All that a kernel says, by name, since its indices move when the op gains an argument.
fn aspects(schema: &Schema, kernel: &Kernel) -> [(&'static str, String); 7] {
    let Kernel {
        // Kernels are paired by it.
        name: _,
        inputs,
        attrs,
        outputs,
        input_kinds,
        output_kinds,
        when,
        unknown_params,
    } = kernel;
    let slots =
        |slots: &[Slot], indices: &[usize]| joined(indices.iter().map(|&at| &slots[at].saved));
    let conditions = when.iter().filter_map(|(index, value)| {
        let attr = schema.all_attrs().nth(*index)?;
        Some(format!("{} = {}", attr.saved, attr.text_of(value)))
    });
    [
        ("inputs", slots(&schema.inputs, inputs)),
        (
            "attributes",
            joined(attrs.iter().map(|&at| &schema.attrs[at].saved)),
        ),
        ("outputs", slots(&schema.outputs, outputs)),
        (INPUT_KINDS, joined(input_kinds)),
        ("output kinds", joined(output_kinds)),
        ("`when` conditions", joined(conditions)),
        ("undeclared parameters", joined(unknown_params)),
    ]
}

/// Whether `kernel` takes the kinds of tensor that `other` is for.
pub(super) fn takes_kinds_of(kernel: &Kernel, other: &Kernel) -> bool {
    let mut kinds = kernel.input_kinds.iter();
    match other.input_kinds.is_empty() {
        true => kinds.all(|kind| *kind == TensorKind::Dense),
        false => kinds.zip(&other.input_kinds).all(|(a, b)| a == b),
    }
}

/// The first kind of tensor that a kernel takes and that is not dense.
pub(super) fn special_kind(kernel: &Kernel) -> Option<TensorKind> {
    kernel
        .input_kinds
        .iter()
        .copied()
        .find(|kind| *kind != TensorKind::Dense)
}

fn list(kernels: &[Kernel]) -> String {
    joined(kernels.iter().map(|kernel| match special_kind(kernel) {
        Some(kind) => format!("{} for {kind}", kernel.name),
        None => kernel.name.clone(),
    }))
}

fn joined(items: impl IntoIterator<Item: ToString>) -> String {
    let items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    items.join(", ")
}

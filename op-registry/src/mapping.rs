//! Argument maps: which kernel a saved op needs, and where each of its arguments comes from.

use crate::error::{Result, error};
use crate::table::Definition;
use crate::{OpDesc, TensorKind, View};
use op_spec::{Attr, Kernel, Schema};
use std::fmt;

/// A kernel with the saved names of its arguments. It prints as `reshape(X; ShapeTensor) -> Out`.
#[derive(Clone, Copy)]
pub struct Signature<'a> {
    pub(crate) form: &'a Form,
    /// Two bits for each of `form.stand_ins`: its tensor is filled, or else its tensor list is.
    filled: u64,
}

impl<'a> Signature<'a> {
    /// The kernel's name.
    #[inline]
    pub fn kernel(&self) -> &'a str {
        &self.form.kernel
    }

    /// The input slots, in the kernel's order.
    #[inline]
    pub fn inputs(&self) -> impl ExactSizeIterator<Item = &'a str> + use<'a> {
        self.form.inputs.iter().map(String::as_str)
    }

    /// The attributes, in the kernel's order. Where a tensor stands in for one, this has its slot.
    #[inline]
    pub fn attrs(&self) -> impl ExactSizeIterator<Item = &'a str> + use<'a> {
        let Self { form, filled } = *self;
        form.attrs.iter().map(move |(name, stand_in)| {
            let slot = stand_in.and_then(|index| match filled >> (2 * index) & 3 {
                0 => None,
                which => form.stand_ins[index][which as usize - 1].as_ref(),
            });
            slot.unwrap_or(name).as_str()
        })
    }

    /// The output slots, in the kernel's order.
    #[inline]
    pub fn outputs(&self) -> impl ExactSizeIterator<Item = &'a str> + use<'a> {
        self.form.outputs.iter().map(String::as_str)
    }
}

impl fmt::Display for Signature<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let attrs: Vec<_> = self.attrs().collect();
        let separator = if attrs.is_empty() { "" } else { "; " };
        write!(
            f,
            "{}({}{separator}{})",
            self.kernel(),
            self.form.inputs.join(", "),
            attrs.join(", ")
        )?;
        match self.form.outputs.as_slice() {
            [] => Ok(()),
            outputs => write!(f, " -> {}", outputs.join(", ")),
        }
    }
}

impl fmt::Debug for Signature<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// What an `#[arg_map]` function returns: one of its `signature!`s.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mapping(#[doc(hidden)] pub usize);

impl Mapping {
    /// No kernel takes this op as it is saved.
    pub const NO_KERNEL: Self = Self(usize::MAX);
}

/// A hand-written argument map.
#[doc(hidden)]
pub struct ArgMap {
    pub op: fn() -> Definition,
    pub place: &'static str,
    pub signatures: &'static [WrittenSignature],
    pub choose: fn(View) -> Result<Mapping>,
}

inventory::collect!(ArgMap);

/// One `signature!`.
#[doc(hidden)]
pub struct WrittenSignature {
    pub kernel: &'static str,
    pub inputs: &'static [&'static str],
    /// Each name, and whether a tensor may stand in for it.
    pub attrs: &'static [(&'static str, bool)],
    pub outputs: &'static [&'static str],
}

/// All of a signature that is known before a saved op is seen.
#[derive(Default)]
pub(crate) struct Form {
    kernel: String,
    inputs: Vec<String>,
    /// Each attribute, with its index in `stand_ins`.
    attrs: Vec<(String, Option<usize>)>,
    outputs: Vec<String>,
    /// The tensor slot and the tensor list slot of each attribute that has either.
    stand_ins: Vec<[Option<String>; 2]>,
    /// The kind that each input must have, and whether it may be absent.
    kinds: Vec<(TensorKind, bool)>,
}

impl Form {
    fn declared(schema: &Schema, kernel: &Kernel) -> Self {
        let inputs = || kernel.inputs.iter().map(|&index| &schema.inputs[index]);
        let mut form = Self {
            kernel: kernel.name.clone(),
            inputs: inputs().map(|slot| slot.saved.clone()).collect(),
            outputs: kernel
                .outputs
                .iter()
                .map(|&index| schema.outputs[index].saved.clone())
                .collect(),
            kinds: kernel
                .input_kinds
                .iter()
                .zip(inputs())
                .map(|(&kind, slot)| (kind, slot.optional))
                .collect(),
            ..Self::default()
        };
        for attr in kernel.attrs.iter().map(|&index| &schema.attrs[index]) {
            form.add_attr(&attr.saved, Some(attr));
        }
        form
    }

    fn written(schema: &Schema, written: &WrittenSignature) -> Self {
        let owned = |names: &[&str]| names.iter().map(|&name| name.to_owned()).collect();
        let mut form = Self {
            kernel: written.kernel.into(),
            inputs: owned(written.inputs),
            outputs: owned(written.outputs),
            ..Self::default()
        };
        for &(name, replaceable) in written.attrs {
            form.add_attr(name, schema.saved_attr(name).filter(|_| replaceable));
        }
        form
    }

    fn add_attr(&mut self, name: &str, attr: Option<&Attr>) {
        let slots = attr
            .map(|attr| [attr.tensor.clone(), attr.tensor_list.clone()])
            .filter(|slots| *slots != [None, None]);
        let index = slots.map(|slots| {
            self.stand_ins
                .iter()
                .position(|known| *known == slots)
                .unwrap_or_else(|| {
                    self.stand_ins.push(slots);
                    self.stand_ins.len() - 1
                })
        });
        self.attrs.push((name.to_owned(), index));
    }

    #[inline]
    fn takes(&self, desc: &impl OpDesc) -> bool {
        let mut wanted = self.inputs.iter().zip(&self.kinds);
        wanted.all(|(slot, &(kind, optional))| {
            desc.input(slot)
                .map_or(optional, |filled| filled.kind == kind)
        })
    }

    #[inline]
    fn resolve(&self, desc: &impl OpDesc) -> Signature<'_> {
        let is_filled =
            |slot: &Option<String>| slot.as_ref().is_some_and(|slot| desc.input(slot).is_some());
        let mut filled = 0;
        for (index, [tensor, list]) in self.stand_ins.iter().enumerate() {
            filled |= if is_filled(tensor) {
                1
            } else {
                u64::from(is_filled(list)) << 1
            } << (2 * index);
        }
        Signature { form: self, filled }
    }
}

/// How one op is mapped.
pub(crate) enum Mapper {
    /// There is one possible signature.
    Fixed(Form),
    /// There is one kernel, and tensors may stand in for attributes.
    OneKernel(Form),
    /// The first kernel that takes the inputs' kinds.
    ByKind(Vec<Form>),
    Written(Vec<Form>, fn(View) -> Result<Mapping>),
    NeedsArgMap,
}

impl Mapper {
    pub(crate) fn new(schema: &Schema, arg_map: Option<&ArgMap>) -> Self {
        if let Some(arg_map) = arg_map {
            let forms = arg_map
                .signatures
                .iter()
                .map(|written| Form::written(schema, written));
            return Self::Written(forms.collect(), arg_map.choose);
        }
        // As in Paddle, a lone kernel is not held to its kinds unless it is a sparse one.
        let is_sparse = |kernel: &Kernel| {
            let mut kinds = kernel.input_kinds.iter().chain(&kernel.output_kinds);
            kinds.any(|kind| matches!(kind, TensorKind::SparseCoo | TensorKind::SparseCsr))
        };
        match schema.kernels.as_slice() {
            _ if schema.manual_mapping => Self::NeedsArgMap,
            [only] if !is_sparse(only) => match Form::declared(schema, only) {
                form if form.stand_ins.is_empty() => Self::Fixed(form),
                form => Self::OneKernel(form),
            },
            kernels => Self::ByKind(
                kernels
                    .iter()
                    .map(|kernel| Form::declared(schema, kernel))
                    .collect(),
            ),
        }
    }

    #[inline]
    pub(crate) fn map<'a>(
        &'a self,
        schema: &Schema,
        desc: &impl OpDesc,
    ) -> Result<Option<Signature<'a>>> {
        let form = match self {
            Self::Fixed(form) => return Ok(Some(Signature { form, filled: 0 })),
            Self::OneKernel(form) => Some(form),
            Self::ByKind(forms) => forms.iter().find(|form| form.takes(desc)),
            Self::Written(forms, choose) => forms.get(choose(View { schema, desc })?.0),
            Self::NeedsArgMap => {
                let Schema {
                    saved, rust_name, ..
                } = schema;
                return Err(error!(
                    NeedsArgMap,
                    "the YAML does not give the mapping of `{saved}`; write one with `#[arg_map({rust_name})]`"
                ));
            }
        };
        Ok(form.map(|form| form.resolve(desc)))
    }
}

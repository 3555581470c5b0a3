//! Argument maps: which kernel a saved op needs, and where each of its arguments comes from.

mod form;
mod signature;

pub use signature::Signature;

use crate::error::{Error, ErrorDetail, Result};
use crate::table::Definition;
use crate::{OpDesc, TensorKind};
use form::Form;
use op_spec::{Kernel, Schema};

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
    pub choose: Choose,
}

inventory::collect!(ArgMap);

/// The parts of a [`View`](crate::View) travel in registers, where the whole would go through memory.
type Choose = fn(&Schema, &dyn OpDesc) -> Result<Mapping>;

/// One `signature!`.
#[doc(hidden)]
pub struct WrittenSignature {
    pub kernel: &'static str,
    pub inputs: &'static [&'static str],
    /// Each name, and whether it may be a tensor operand.
    pub attrs: &'static [(&'static str, bool)],
    pub outputs: &'static [&'static str],
}

/// How one op is mapped.
// A plain tag is quicker to test than one that hides in a field.
#[repr(u8)]
pub(crate) enum Mapper {
    /// There is one possible signature.
    Fixed(Form),
    /// The first if its `when` holds, and else the second. Nothing else decides.
    Either(Box<[Form; 2]>),
    /// There is one kernel, and attributes may be tensor operands.
    OneKernel(Form),
    /// The first kernel that takes the inputs' kinds and the attributes' values.
    FirstFit(Vec<Form>),
    Written(Vec<Form>, Choose),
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
        // As in Paddle, a lone kernel is not checked against its kinds unless it is a sparse one.
        let is_sparse = |kernel: &Kernel| {
            let mut kinds = kernel.input_kinds.iter().chain(&kernel.output_kinds);
            kinds.any(|kind| matches!(kind, TensorKind::SparseCoo | TensorKind::SparseCsr))
        };
        match schema.kernels.as_slice() {
            _ if schema.manual_mapping => Self::NeedsArgMap,
            [only] if !is_sparse(only) && only.when.is_empty() => {
                match Form::declared(schema, only) {
                    form if form.tensor_operands.is_empty() => Self::Fixed(form),
                    form => Self::OneKernel(form),
                }
            }
            kernels => {
                let forms: Vec<_> = kernels
                    .iter()
                    .map(|kernel| Form::declared(schema, kernel))
                    .collect();
                match kernels {
                    [first, second]
                        if first.input_kinds.is_empty()
                            && second.input_kinds.is_empty()
                            && second.when.is_empty()
                            && forms.iter().all(|form| form.tensor_operands.is_empty()) =>
                    {
                        forms.try_into().map_or_else(Self::FirstFit, Self::Either)
                    }
                    _ => Self::FirstFit(forms),
                }
            }
        }
    }

    #[inline(always)]
    pub(crate) fn map<'a>(
        &'a self,
        schema: &Schema,
        desc: &impl OpDesc,
    ) -> Result<Option<Signature<'a>>> {
        if let Self::Fixed(form) = self {
            return Ok(Some(Signature { form, filled: 0 }));
        }
        if let Self::Either(forms) = self {
            let form = &forms[usize::from(!forms[0].holds(schema, desc)?)];
            return Ok(Some(Signature { form, filled: 0 }));
        }
        self.search(schema, desc)
    }

    /// The rarer cases stand apart, so that the common ones are two tests and no jump table.
    #[inline(never)]
    fn search<'a>(&'a self, schema: &Schema, desc: &impl OpDesc) -> Result<Option<Signature<'a>>> {
        let first_fit = |forms: &'a [Form]| {
            for form in forms {
                if form.takes_kinds(desc) && form.holds(schema, desc)? {
                    return Ok(Some(form));
                }
            }
            Ok(None)
        };
        let form = match self {
            Self::Fixed(form) | Self::OneKernel(form) => Some(form),
            Self::Either(forms) => first_fit(&**forms)?,
            Self::FirstFit(forms) => first_fit(forms)?,
            Self::Written(forms, choose) => forms.get(choose(schema, desc)?.0),
            Self::NeedsArgMap => return Err(needs_arg_map(schema)),
        };
        Ok(form.map(|form| form.resolve(desc)))
    }
}

#[cold]
fn needs_arg_map(
    Schema {
        saved, rust_name, ..
    }: &Schema,
) -> Error {
    Error::in_op(
        saved,
        ErrorDetail::NeedsArgMap {
            rust_name: rust_name.clone(),
        },
    )
}

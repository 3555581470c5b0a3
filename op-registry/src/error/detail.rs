//! What can go wrong, as variants with fields.

use super::{ErrorKind, OwnError};
use crate::{KernelKey, Sourced, TensorSource};
use op_spec::{Mismatch, TensorKind};

/// What went wrong. [`Error::op`](crate::Error::op) and [`Error::kernel`](crate::Error::kernel) say
/// where.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorDetail {
    /// No op is saved under this name.
    UnknownOp {
        /// The name that was asked for.
        name: String,
        /// The saved name of the op that is defined under it.
        saved_as: Option<String>,
        /// A saved name that is spelt much like it.
        nearest: Option<String>,
        /// Whether the dialect has no ops at all.
        dialect_is_empty: bool,
    },
    /// A description of another op was given.
    WrongOp {
        /// The op's definition name.
        definition: String,
        /// The op that the description names.
        found: String,
    },
    /// A required input slot is empty.
    MissingInput {
        /// The slot's saved name.
        slot: String,
    },
    /// A required output slot is empty.
    MissingOutput {
        /// The slot's saved name.
        slot: String,
    },
    /// An input is updated in place, and the saved op has no output for it.
    NoOutputForInPlace,
    /// An attribute with no default is absent.
    MissingAttr {
        /// The attribute's saved name.
        attr: String,
    },
    /// An attribute was asked for that the op does not declare.
    UndeclaredAttr {
        /// The op's definition name.
        definition: String,
        /// The name that was asked for.
        attr: String,
        /// A declared name that is spelt much like it.
        nearest: Option<String>,
    },
    /// An attribute cannot be read as the type that is wanted.
    BadAttr {
        /// The attribute's saved name.
        attr: String,
        /// What is wrong with it.
        problem: AttrProblem,
    },
    /// An input is filled that `only` wants empty.
    UnsupportedInput {
        /// The slot's saved name.
        slot: String,
    },
    /// An attribute has a value that `only` does not list.
    UnsupportedAttr {
        /// The attribute's saved name.
        attr: String,
        /// Its value as YAML would write it, or the tensor that holds it.
        found: Sourced<String>,
        /// The values that `only` lists.
        allowed: Vec<String>,
    },
    /// A rule leaves out an attribute that does not have its default.
    OmittedAttr {
        /// The attribute's saved name.
        attr: String,
        /// Where the function is written.
        place: &'static str,
    },
    /// A slot for one tensor holds several.
    TooManyTensors {
        /// The slot's saved name.
        slot: String,
        /// How many it holds.
        count: usize,
    },
    /// An input is of another kind than the function takes.
    WrongTensorKind {
        /// The slot's saved name.
        slot: String,
        /// Its kind.
        found: TensorKind,
        /// The kind that the function takes.
        wanted: TensorKind,
    },
    /// A function gave a list of another length than the output slot has.
    OutputLength {
        /// How many tensors it gave.
        given: usize,
        /// How many the slot has.
        wanted: usize,
    },
    /// A prepared call got the wrong number of operands or results.
    OperandCount {
        /// How many operands it got.
        operands: usize,
        /// How many results it got room for.
        results: usize,
        /// How many operands it takes.
        takes: usize,
        /// How many results it gives.
        gives: usize,
    },
    /// An operand does not fit the parameter that takes it.
    BadOperand {
        /// The function's parameter.
        param: &'static str,
        /// What is wrong with it.
        problem: OperandProblem,
    },
    /// The op was saved at a version that its definition does not know.
    TooNew {
        /// The version at which it was saved.
        version: u32,
        /// The latest version of its definition.
        known: u32,
    },
    /// The op needs an `#[arg_map]` and has none.
    NeedsArgMap {
        /// The name of the op's struct.
        rust_name: String,
    },
    /// The op declares no kernel.
    NoKernelDeclared,
    /// None of the op's kernels takes these kinds of tensor.
    NoKernelForKinds {
        /// The filled input slots, each with its kind.
        inputs: Vec<(String, TensorKind)>,
    },
    /// No backend has the kernel.
    KernelNotLinked {
        /// The kernel's name.
        kernel: String,
    },
    /// The backend does not have the kernel for this key.
    NoKernelForKey {
        /// The kernel's name.
        kernel: String,
        /// The backend's name.
        backend: String,
        /// What the op asks for.
        key: KernelKey,
        /// The keys that exist, each like `cpu<X86, any layout, float32>`.
        available: Vec<String>,
    },
    /// The op declares no shape function.
    NoInferMetaDeclared,
    /// The op's shape function is not registered.
    InferMetaNotLinked {
        /// The function's name in the YAML.
        function: String,
    },
    /// No rule lowers the op to this target.
    NoLowering {
        /// The target's name.
        target: &'static str,
    },
    /// The op passes another number of arguments than the function takes.
    ArgumentCount {
        /// How many the op passes.
        passed: usize,
        /// How many the function takes.
        taken: usize,
        /// Where the function is written.
        place: &'static str,
    },
    /// The op passes an argument at another position than the function takes it.
    ArgumentOrder {
        /// The argument's definition name.
        argument: String,
        /// Where the function is written.
        place: &'static str,
    },
    /// The op passes a tensor where the function takes an attribute, or the reverse.
    ArgumentType {
        /// The function's parameter.
        param: &'static str,
        /// Whether the op passes a tensor.
        is_tensor: bool,
    },
    /// The function does not give a required output.
    OutputNotGiven {
        /// The slot's saved name.
        slot: String,
        /// Where the function is written.
        place: &'static str,
    },
    /// The op has neither a gradient op nor a `#[gradient]`.
    NoGradient,
    /// A `#[gradient]` returned a variable that none of its ops makes.
    GradientNotMade,
    /// No backend has this name.
    UnknownBackend {
        /// The name that was asked for.
        name: String,
        /// The backends that there are.
        linked: Vec<&'static str>,
    },
    /// The backend cannot work here.
    BackendOff {
        /// The backend's name.
        name: String,
        /// What it lacks, or what its probe said.
        why: String,
    },
    /// Two different things are registered under one key.
    Clash {
        /// What they are, with the key.
        what: String,
        /// Where each is written.
        places: [String; 2],
    },
    /// The function is for another backend, target or tensor type than it is bound for.
    WrongHost {
        /// Where the function is written.
        place: &'static str,
    },
    /// The text is not a type.
    BadType {
        /// The text.
        text: String,
        /// Where the fault is, counted from 1.
        column: usize,
        /// What is wrong there.
        why: String,
    },
    /// The op set cannot be loaded.
    #[cfg(feature = "load")]
    BadSpec {
        /// Its errors, each with its place.
        errors: Vec<op_spec::reader::Diagnostic>,
    },
    /// A kernel, shape function, rule or argument map failed.
    Other(OwnError),
}

impl ErrorDetail {
    pub(super) fn kind(&self) -> ErrorKind {
        match self {
            Self::UnknownOp { .. } => ErrorKind::UnknownOp,
            Self::WrongOp { .. } => ErrorKind::WrongOp,
            Self::MissingInput { .. } => ErrorKind::MissingInput,
            Self::MissingOutput { .. } | Self::NoOutputForInPlace => ErrorKind::MissingOutput,
            Self::MissingAttr { .. } | Self::UndeclaredAttr { .. } => ErrorKind::MissingAttr,
            Self::BadAttr { .. } => ErrorKind::BadAttr,
            Self::UnsupportedInput { .. }
            | Self::UnsupportedAttr { .. }
            | Self::OmittedAttr { .. } => ErrorKind::Unsupported,
            Self::TooManyTensors { .. }
            | Self::WrongTensorKind { .. }
            | Self::OutputLength { .. }
            | Self::OperandCount { .. }
            | Self::BadOperand { .. } => ErrorKind::BadTensor,
            Self::TooNew { .. } => ErrorKind::TooNew,
            Self::NeedsArgMap { .. } => ErrorKind::NeedsArgMap,
            Self::NoKernelDeclared
            | Self::NoKernelForKinds { .. }
            | Self::KernelNotLinked { .. }
            | Self::NoKernelForKey { .. }
            | Self::NoInferMetaDeclared
            | Self::InferMetaNotLinked { .. }
            | Self::NoLowering { .. }
            | Self::ArgumentCount { .. }
            | Self::ArgumentOrder { .. }
            | Self::ArgumentType { .. }
            | Self::OutputNotGiven { .. } => ErrorKind::NoKernel,
            Self::NoGradient | Self::GradientNotMade => ErrorKind::NoGradient,
            Self::UnknownBackend { .. } | Self::BackendOff { .. } => ErrorKind::BackendOff,
            Self::Clash { .. } | Self::WrongHost { .. } => ErrorKind::Clash,
            Self::BadType { .. } => ErrorKind::BadType,
            #[cfg(feature = "load")]
            Self::BadSpec { .. } => ErrorKind::BadSpec,
            Self::Other(_) => ErrorKind::Other,
        }
    }
}

/// Why an attribute cannot be read as the type that is wanted.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum AttrProblem {
    /// It is stored in a type that cannot be converted.
    Mismatch(Mismatch),
    /// It is none of its `choices`.
    NotAChoice {
        /// Its value.
        found: String,
        /// The values that it may have.
        choices: Vec<String>,
    },
    /// It holds this number, which is not the size of a dimension.
    NotADimension(i64),
    /// Its number names no dtype.
    NotADtype,
    /// It has no value, and a function needs one.
    NoValue,
    /// It has no value, and is not read as an `Option`.
    NeedsOption,
    /// It is a tensor operand, and is not read as [`Sourced`].
    NeedsSourced(TensorSource),
    /// It is a tensor operand, from which a function cannot take its type.
    BadSource(TensorSource),
}

impl AttrProblem {
    #[cold]
    pub(crate) fn not_a_choice(found: &str, choices: &[impl AsRef<str>]) -> Self {
        Self::NotAChoice {
            found: found.to_owned(),
            choices: choices.iter().map(|it| it.as_ref().to_owned()).collect(),
        }
    }
}

/// Why an operand does not fit the parameter that takes it. A tensor is given as
/// [`AnyTensor::describe`](crate::AnyTensor::describe) has it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OperandProblem {
    /// It is of another type, such as another dtype.
    WrongType {
        /// The tensor.
        tensor: String,
        /// The parameter's Rust type.
        wanted: &'static str,
    },
    /// It holds an attribute, and its elements cannot be had.
    Unreadable {
        /// The tensor.
        tensor: String,
        /// What [`AnyTensor::for_each_scalar`](crate::AnyTensor::for_each_scalar) said.
        why: String,
    },
    /// It holds one number of an attribute, and has more or fewer elements.
    NotOneElement {
        /// The tensor.
        tensor: String,
    },
    /// An earlier call has taken it.
    Taken,
    /// The parameter was bound as another type, which is a fault in this crate.
    Unbound,
}

//! The coarse classes of errors.

/// The class of an error. [`ErrorDetail`](crate::ErrorDetail) has the particulars.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// No op or dialect has this name.
    UnknownOp,
    /// A description of one op was given to another.
    WrongOp,
    /// A required input slot is empty.
    MissingInput,
    /// A required output slot is empty.
    MissingOutput,
    /// An attribute with no default is absent.
    MissingAttr,
    /// An attribute cannot be read as its declared type.
    BadAttr,
    /// An attribute or input asks for more than the `only` of its op allows.
    Unsupported,
    /// A slot or call has the wrong number, kind or dtype of tensors.
    BadTensor,
    /// The op was saved at a version that this registry does not know.
    TooNew,
    /// The op needs an `#[arg_map]` and has none.
    NeedsArgMap,
    /// No kernel, shape function or lowering rule fits.
    NoKernel,
    /// The op declares no gradient.
    NoGradient,
    /// The backend is unknown or off.
    BackendOff,
    /// Two different things are registered under one key.
    Clash,
    /// The text is not a type.
    BadType,
    /// The op set cannot be loaded.
    BadSpec,
    /// A kernel, shape function, lowering rule or argument map failed.
    Other,
}

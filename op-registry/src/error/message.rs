//! The text of each error.

use super::{AttrProblem, Error, ErrorDetail, OperandProblem, Subject};
use crate::Sourced;
use op_spec::{DataType, Layout, Target, naming::suggestion};
use std::fmt::{Display, Formatter, Result};

const UNLINKED: &str = "its crate may not be linked, since a crate that nothing names is left out (add `use that_crate as _;`)";

impl Display for Error {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        if let Some(subject) = self.prefix() {
            write!(f, "{subject}: ")?;
        }
        self.write_sentence(f)
    }
}

/// What [`Error::reason`] gives.
pub(super) struct Reason<'a>(pub &'a Error);

impl Display for Reason<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match self.0.prefix() {
            // That it is the gradient which failed is part of the reason.
            Some(Subject::Gradient(_)) => self.0.fmt(f),
            _ => self.0.write_sentence(f),
        }
    }
}

impl Display for Subject {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match self {
            Self::Kernel { op, kernel } if op != kernel => {
                write!(f, "op `{op}` (kernel `{kernel}`)")
            }
            Self::Op(op) | Self::Kernel { op, .. } => write!(f, "op `{op}`"),
            Self::Gradient(op) => write!(f, "the gradient of `{op}`"),
        }
    }
}

impl Error {
    /// What stands before the colon, unless the sentence names the op itself.
    fn prefix(&self) -> Option<&Subject> {
        use ErrorDetail::*;
        match self.detail() {
            WrongOp { .. }
            | MissingInput { .. }
            | MissingOutput { .. }
            | MissingAttr { .. }
            | UndeclaredAttr { .. }
            | TooManyTensors { .. }
            | TooNew { .. }
            | NeedsArgMap { .. }
            | NoKernelDeclared
            | NoKernelForKinds { .. }
            | NoInferMetaDeclared
            | NoLowering { .. }
            | NoGradient
            | GradientNotMade => None,
            _ => self.0.subject.as_ref(),
        }
    }

    fn write_sentence(&self, f: &mut Formatter<'_>) -> Result {
        use ErrorDetail::*;
        let op = self.op().unwrap_or_default();
        match self.detail() {
            UnknownOp {
                name,
                saved_as,
                nearest,
                dialect_is_empty,
            } => {
                write!(f, "unknown op `{name}`")?;
                match saved_as {
                    Some(saved) => {
                        write!(f, "; the op defined under that name is saved as `{saved}`")
                    }
                    None if *dialect_is_empty => f.write_str(
                        "; no ops are registered, and a crate that nothing names is not linked",
                    ),
                    None => f.write_str(&suggestion(name, nearest.as_deref())),
                }
            }
            WrongOp { definition, found } => write!(
                f,
                "the op `{definition}` is saved as `{op}`, but this describes `{found}`"
            ),
            MissingInput { slot } => write!(f, "op `{op}` lacks the input `{slot}`"),
            MissingOutput { slot } => write!(f, "op `{op}` lacks the output `{slot}`"),
            NoOutputForInPlace => {
                f.write_str("an input is updated in place, but the saved op has no output for it")
            }
            MissingAttr { attr } => write!(
                f,
                "op `{op}` lacks the attribute `{attr}`, which has no default"
            ),
            UndeclaredAttr {
                definition,
                attr,
                nearest,
            } => {
                let hint = suggestion(attr, nearest.as_deref());
                write!(
                    f,
                    "the op `{definition}` declares no attribute `{attr}`{hint}"
                )
            }
            BadAttr { attr, problem } => write!(f, "the attribute `{attr}` {problem}"),
            UnsupportedInput { slot } => {
                write!(f, "the input `{slot}` is not supported, and must be empty")
            }
            UnsupportedAttr {
                attr,
                found,
                allowed,
            } => {
                match found {
                    Sourced::Value(value) => write!(f, "the attribute `{attr}` is {value}"),
                    Sourced::Tensor(source) => {
                        write!(f, "the attribute `{attr}` comes from {source}")
                    }
                }?;
                match allowed.as_slice() {
                    [] => f.write_str(", but no value of it is supported"),
                    values => write!(f, ", but only {} is supported", values.join(" or ")),
                }
            }
            OmittedAttr { attr, place } => write!(
                f,
                "the rule at {place} leaves out `{attr}`, and so serves only its default"
            ),
            TooManyTensors { slot, count } => write!(
                f,
                "op `{op}` has {count} tensors in `{slot}`, which takes one"
            ),
            WrongTensorKind {
                slot,
                found,
                wanted,
            } => write!(
                f,
                "`{slot}` is a {found} tensor, but must be a {wanted} one"
            ),
            OutputLength { given, wanted } => write!(
                f,
                "it gives {given} tensors for an output in which the saved op has {wanted}"
            ),
            OperandCount {
                operands,
                results,
                takes,
                gives,
            } => write!(
                f,
                "it takes {takes} tensors and gives {gives}, but was called with {operands} and room for {results}"
            ),
            BadOperand { param, problem } => write!(f, "`{param}` {problem}"),
            TooNew { version, known } => write!(
                f,
                "op `{op}` was saved at version {version}, but its definition knows only up to {known}"
            ),
            NeedsArgMap { rust_name } => write!(
                f,
                "the YAML does not give the mapping of `{op}`; write one with `#[arg_map({rust_name})]`"
            ),
            NoKernelDeclared => write!(f, "op `{op}` declares no kernel"),
            NoKernelForKinds { inputs } => {
                let inputs: Vec<_> = inputs
                    .iter()
                    .map(|(slot, kind)| format!("{kind} `{slot}`"))
                    .collect();
                write!(
                    f,
                    "op `{op}` declares no kernel that takes {}",
                    inputs.join(", ")
                )
            }
            KernelNotLinked { kernel } => write!(
                f,
                "no kernel `{kernel}` is registered; if there is one, {UNLINKED}"
            ),
            NoKernelForKey {
                kernel,
                backend,
                key,
                available,
            } => {
                write!(
                    f,
                    "no kernel `{kernel}` for {backend}<{}, {}, {}>; there is {}",
                    key.target.map_or("any target", Target::name),
                    key.layout.unwrap_or(Layout::Nchw),
                    key.dtype.map_or("unknown dtype", DataType::name),
                    available.join(", ")
                )?;
                match key.dtype {
                    None => f.write_str("; the op's description gives no `input_type`"),
                    Some(_) => Ok(()),
                }
            }
            NoInferMetaDeclared => write!(f, "op `{op}` declares no `infer_meta`"),
            InferMetaNotLinked { function } => write!(
                f,
                "no shape function `{function}` is registered; {UNLINKED}"
            ),
            NoLowering { target } => write!(f, "op `{op}` has no rule that lowers it to {target}"),
            ArgumentCount {
                passed,
                taken,
                place,
            } => write!(
                f,
                "the op passes {passed} arguments, but the function at {place} takes {taken}"
            ),
            ArgumentOrder { argument, place } => write!(
                f,
                "the op passes `{argument}` at another position than the function at {place} takes it"
            ),
            ArgumentType { param, is_tensor } => {
                let passed = if *is_tensor {
                    "a tensor"
                } else {
                    "an attribute"
                };
                write!(
                    f,
                    "the op passes {passed} as `{param}`, which the function takes as something else"
                )
            }
            OutputNotGiven { slot, place } => write!(
                f,
                "the function at {place} does not give the output `{slot}`"
            ),
            NoGradient => write!(
                f,
                "the YAML gives no gradient op for `{op}`, and it has no `#[gradient]`"
            ),
            GradientNotMade => write!(
                f,
                "the gradient of `{op}` must make each of its results with an op of its own, such as a copy"
            ),
            UnknownBackend { name, linked } => {
                write!(f, "unknown backend `{name}`")?;
                match suggestion(name, linked.iter().copied()) {
                    _ if linked.is_empty() => f.write_str(
                        "; none is linked, and a crate that nothing names is not linked",
                    ),
                    hint if hint.is_empty() => {
                        write!(f, "; those linked are {}", linked.join(", "))
                    }
                    hint => f.write_str(&hint),
                }
            }
            BackendOff { name, why } => write!(f, "the backend `{name}` is off: {why}"),
            Clash {
                what,
                places: [first, second],
            } => write!(
                f,
                "two different {what} are registered:\n  at {first}\n  at {second}"
            ),
            WrongHost { place } => write!(
                f,
                "the function at {place} is for another type of the same name"
            ),
            BadType { text, column, why } => write!(f, "column {column} of `{text:.200}`: {why}"),
            #[cfg(feature = "load")]
            BadSpec { errors } => {
                let errors: Vec<_> = errors.iter().map(ToString::to_string).collect();
                f.write_str(&errors.join("\n\n"))
            }
            Other(own) => own.fmt(f),
        }
    }
}

/// Completes the sentence "the attribute ...".
impl Display for AttrProblem {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match self {
            Self::Mismatch(mismatch) => mismatch.fmt(f),
            Self::NotAChoice { found, choices } => {
                write!(f, "is {found:?}, but must be one of {}", choices.join(", "))
            }
            Self::NotADimension(size) => {
                write!(f, "has {size}, which is not the size of a dimension")
            }
            Self::NotADtype => f.write_str("names no dtype"),
            Self::NoValue => f.write_str("has no value"),
            Self::NeedsOption => f.write_str("has no value, so read it as `Option<_>`"),
            Self::NeedsSourced(source) => {
                write!(f, "comes from {source}, so read it as `Sourced<_>`")
            }
            Self::BadSource(source) => write!(f, "cannot come from {source}"),
        }
    }
}

/// Completes a sentence that starts with the parameter's name.
impl Display for OperandProblem {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match self {
            Self::WrongType { tensor, wanted } => {
                write!(f, "is {tensor}, but must be a `{wanted}`")
            }
            Self::Unreadable { tensor, why } => {
                write!(f, "comes from the tensor {tensor}, but {why}")
            }
            Self::NotOneElement { tensor } => write!(
                f,
                "comes from the tensor {tensor}, but it must have exactly one element"
            ),
            Self::Taken => f.write_str("has been taken by an earlier call"),
            Self::Unbound => f.write_str("was bound as another type"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::error::OwnError;

    #[test]
    fn the_reason_drops_only_a_prefix_that_names_the_op() {
        let kernel = |kernel: &str| Subject::Kernel {
            op: "sum".into(),
            kernel: kernel.into(),
        };
        let own =
            |subject, text: &str| Error::about(&subject, ErrorDetail::Other(OwnError::text(&text)));
        let missing = ErrorDetail::MissingInput { slot: "X".into() };
        // The error, what `reason` drops, and what it keeps.
        let cases = [
            (own(kernel("sum"), "no"), "op `sum`: ", "no"),
            (
                own(kernel("add_n"), "no"),
                "op `sum` (kernel `add_n`): ",
                "no",
            ),
            (own(kernel("sum"), "op `a`: no"), "op `sum`: ", "op `a`: no"),
            (own(Subject::Op("a`: b".into()), "no"), "op `a`: b`: ", "no"),
            (
                own(Subject::Gradient("sum".into()), "no"),
                "",
                "the gradient of `sum`: no",
            ),
            (
                Error::bad_attr("cast", "to", AttrProblem::NotADtype),
                "op `cast`: ",
                "the attribute `to` names no dtype",
            ),
            (
                Error::in_op("sum", missing),
                "",
                "op `sum` lacks the input `X`",
            ),
            (Error::other("op `a`: no"), "", "op `a`: no"),
        ];
        for (error, prefix, reason) in cases {
            assert_eq!(error.to_string(), format!("{prefix}{reason}"));
            assert_eq!(error.reason().to_string(), reason);
        }
    }
}

//! Kernels, shape functions and lowering rules: how each is checked, described, bound and called.

mod bind;
mod check;
mod key;
mod message;
mod output;
mod param;
mod pattern;
mod prepared;
mod probe;
mod saved_names;

pub(crate) use bind::{ArgumentSource, bind};
pub use check::{Request, check, check_field};
pub use key::KernelKey;
pub use message::Verdict;
pub use param::Param;
pub use pattern::{
    Captured, Found, Matched, Pattern, PatternInput, Replacement, Rewrite, RunRewrite, check_input,
    input_index, matched,
};
pub use prepared::{CallFrame, Operand, Position, Prepared, Run};
pub use probe::{Probe, Unsupported};
pub use saved_names::{Named, check_saved_names};

use crate::param_type::ParamType;
use crate::table::Definition;
use crate::{BackendInfo, DataType, Layout};
use op_spec::contract::Role;
use std::any::Any;

/// One annotated function, for one op.
pub struct Registered {
    pub op: fn() -> Definition,
    pub host: Host,
    /// The name of the kernel, shape function or op.
    pub name: &'static [u8],
    pub layout: Option<Layout>,
    pub param_names: &'static [&'static str],
    pub instances: &'static [Instance],
    pub place: &'static str,
}

inventory::collect!(Registered);

impl Registered {
    pub const fn new(
        op: fn() -> Definition,
        contract: &'static [u8],
        request: &Request,
        layout: Option<Layout>,
        place: &'static str,
    ) -> Self {
        let Request {
            host,
            param_names,
            instances,
            ..
        } = *request;
        Self {
            op,
            host,
            name: check::selected_name(contract, request),
            layout,
            param_names,
            instances,
            place,
        }
    }
}

/// What a function is written for.
#[derive(Clone, Copy)]
pub enum Host {
    Backend(&'static BackendInfo),
    Target(&'static str),
    Shapes,
    Gradient,
}

impl Host {
    pub(crate) const fn role(self) -> Role {
        match self {
            Self::Backend(_) => Role::Kernel,
            Self::Target(_) => Role::Op,
            Self::Shapes => Role::InferMeta,
            Self::Gradient => Role::Gradient,
        }
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Backend(backend) => backend.name,
            Self::Target(name) => name,
            Self::Shapes | Self::Gradient => "",
        }
    }
}

/// A function with one of its instances.
pub(crate) type Candidate = (&'static Registered, &'static Instance);

/// A function for one dtype.
pub struct Instance {
    pub dtype: Option<DataType>,
    pub context_fits: bool,
    pub params: &'static [ParamType],
    pub outputs: &'static [ParamType],
    /// A [`Run`] for the host's tensor and context.
    pub run: &'static (dyn Any + Send + Sync),
}

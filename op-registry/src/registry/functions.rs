//! The linked kernels, shape functions and lowering rules.

use super::{Registry, clash};
use crate::function::{Candidate, Host, Registered};
use crate::{DataType, Layout, LoweringTarget, Op, Result, Target};
use op_spec::{contract::Role, sort};

/// One registered kernel, for one key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct KernelInfo {
    /// The dialect of its op.
    pub dialect: &'static str,
    /// The kernel's name.
    pub name: &'static str,
    /// The backend's name.
    pub backend: &'static str,
    /// The backend's target.
    pub target: Target,
    /// The layout that it needs; `None` is any.
    pub layout: Option<Layout>,
    /// The dtype that it serves; `None` is any.
    pub dtype: Option<DataType>,
    /// Where it is written.
    pub place: &'static str,
}

/// Candidates in the order of [`name_of`], then of their keys.
pub(crate) struct Functions(Vec<Candidate>);

/// The role, the dialect, and the name of the kernel, shape function or op.
fn name_of((function, _): &Candidate) -> (Role, &'static str, &'static [u8]) {
    (
        function.host.role(),
        (function.op)().table.dialect,
        function.name,
    )
}

impl Functions {
    pub(super) fn collect() -> Result<Self> {
        let mut all = Vec::new();
        for function in inventory::iter::<Registered> {
            all.extend(
                function
                    .instances
                    .iter()
                    .map(|instance| (function, instance)),
            );
        }
        let key = |candidate: &Candidate| {
            (
                name_of(candidate),
                candidate.0.host.name(),
                candidate.0.layout,
                candidate.1.dtype,
            )
        };
        sort::sort_by(&mut all, |a, b| {
            key(a).cmp(&key(b)).then_with(|| a.0.place.cmp(b.0.place))
        });
        // One function that names several ops is one entry, if they share the kernel.
        all.dedup_by(|a, b| a.0.place == b.0.place && key(a) == key(b));
        let Some([first, second]) = all.windows(2).find(|pair| key(&pair[0]) == key(&pair[1]))
        else {
            return Ok(Self(all));
        };
        let name = String::from_utf8_lossy(first.0.name);
        let what = match first.0.host {
            Host::Backend(_) => format!("kernels `{name}` for {}", describe_key(first)),
            Host::Target(target) => format!("rules that lower `{name}` to `{target}`"),
            Host::Shapes => format!("shape functions `{name}`"),
            Host::Gradient => format!("gradients of `{name}`"),
        };
        Err(clash(format_args!("{what}"), first.0.place, second.0.place))
    }

    pub(crate) fn named(&self, role: Role, op: &Op, name: &str) -> &[Candidate] {
        let wanted = (role, op.dialect(), name.as_bytes());
        let from = &self.0[self
            .0
            .partition_point(|candidate| name_of(candidate) < wanted)..];
        &from[..from
            .iter()
            .take_while(|candidate| name_of(candidate) == wanted)
            .count()]
    }

    pub(super) fn has_target(&self, name: &str) -> bool {
        self.0
            .iter()
            .any(|(function, _)| matches!(function.host, Host::Target(target) if target == name))
    }
}

/// `cpu<X86, any layout, float32>`
pub(super) fn describe_key((function, instance): &Candidate) -> String {
    let Host::Backend(backend) = function.host else {
        return function.host.name().into();
    };
    let layout = function.layout.map_or("any layout", Layout::name);
    format!(
        "{}<{}, {layout}, {}>",
        backend.name,
        backend.target,
        instance.dtype.map_or("any dtype", DataType::name)
    )
}

impl Registry {
    /// Every linked kernel, by dialect, name and key.
    pub fn kernels(&self) -> impl Iterator<Item = KernelInfo> {
        self.functions.0.iter().filter_map(|(function, instance)| {
            let Host::Backend(backend) = function.host else {
                return None;
            };
            Some(KernelInfo {
                dialect: (function.op)().table.dialect,
                name: str::from_utf8(function.name).ok()?,
                backend: backend.name,
                target: backend.target,
                layout: function.layout,
                dtype: instance.dtype,
                place: function.place,
            })
        })
    }

    /// Whether a rule lowers `op` to `T`.
    pub fn has_lowering<T: LoweringTarget>(&self, op: &Op) -> bool {
        self.functions
            .named(Role::Op, op, &op.schema().name)
            .iter()
            .any(|(rule, _)| rule.host.name() == T::NAME)
    }
}

//! The linked kernels, shape functions and lowering rules.

use super::{Registry, clash};
use crate::function::{Host, Instance, Registered};
use crate::{AnyTensor, DataType, Layout, Op, Result, Target};
use op_spec::contract::Role;
use std::collections::BTreeMap;

/// An op set that graphs are rewritten into. `#[lowering]` registers its rules.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a lowering target",
    label = "expected a type that implements `LoweringTarget`"
)]
pub trait LoweringTarget: 'static {
    /// What stands for a tensor in the graph that is being built.
    type Tensor: AnyTensor;
    /// What a rule takes as its first parameter: the graph builder.
    type Context: 'static;
    /// The target's name. A [`Backend`](crate::Backend) can list it among its needs.
    const NAME: &'static str;
}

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

/// One function for one dtype.
pub(crate) type Candidate = (&'static Registered, &'static Instance);

/// Candidates by role and dialect, then by the name of the kernel, shape function or op.
pub(crate) struct Functions(BTreeMap<(Role, &'static str), ByName>);

type ByName = BTreeMap<&'static [u8], Vec<Candidate>>;

impl Functions {
    pub(super) fn collect() -> Result<Self> {
        let mut all: BTreeMap<_, ByName> = BTreeMap::new();
        for function in inventory::iter::<Registered> {
            let by_name = all
                .entry((function.host.role(), (function.op)().table.dialect))
                .or_default();
            by_name.entry(function.name).or_default().extend(
                function
                    .instances
                    .iter()
                    .map(|instance| (function, instance)),
            );
        }
        let key = |(function, instance): &Candidate| {
            (function.host.name(), function.layout, instance.dtype)
        };
        for (name, candidates) in all.values_mut().flatten() {
            candidates.sort_by_key(|candidate| (key(candidate), candidate.0.place));
            // One function that names several ops is one entry, if they share the kernel.
            candidates.dedup_by_key(|candidate| (key(candidate), candidate.0.place));
            if let Some([first, second]) = candidates
                .windows(2)
                .find(|pair| key(&pair[0]) == key(&pair[1]))
            {
                let (name, host) = (String::from_utf8_lossy(name), first.0.host);
                let what = match host {
                    Host::Backend(_) => format!("kernels `{name}` for {}", describe_key(first)),
                    Host::Target(target) => format!("rules that lower `{name}` to `{target}`"),
                    Host::Shapes => format!("shape functions `{name}`"),
                };
                return Err(clash(format_args!("{what}"), first.0.place, second.0.place));
            }
        }
        Ok(Self(all))
    }

    pub(crate) fn named(&self, role: Role, op: &Op, name: &str) -> &[Candidate] {
        let mut dialects = self
            .0
            .iter()
            .filter(|((has, dialect), _)| *has == role && *dialect == op.dialect());
        dialects
            .find_map(|(_, by_name)| by_name.get(name.as_bytes()))
            .map_or(&[], Vec::as_slice)
    }

    fn all(&self, role: Role) -> impl Iterator<Item = (&'static str, &Candidate)> {
        let dialects = self.0.iter().filter(move |((has, _), _)| *has == role);
        dialects.flat_map(|((_, dialect), by_name)| {
            by_name
                .values()
                .flatten()
                .map(|candidate| (*dialect, candidate))
        })
    }

    pub(super) fn has_target(&self, target: &str) -> bool {
        self.all(Role::Op)
            .any(|(_, (function, _))| function.host.name() == target)
    }
}

/// `cpu<X86, any layout, float32>`
pub(crate) fn describe_key((function, instance): &Candidate) -> String {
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
        self.functions
            .all(Role::Kernel)
            .filter_map(|(dialect, (function, instance))| {
                let Host::Backend(backend) = function.host else {
                    return None;
                };
                Some(KernelInfo {
                    dialect,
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

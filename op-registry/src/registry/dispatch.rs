//! Picks the kernel, shape function or lowering rule for a saved op.

use super::{Registry, functions::describe_key};
use crate::error::{Error, ErrorDetail, Result, Subject};
use crate::function::{ArgumentSource, Candidate, KernelKey, Prepared, Run, bind};
use crate::{Backend, Layout, LoweringTarget, Op, OpDesc, Signature, TensorMeta};
use op_spec::{Argument, contract::Role};

impl Registry {
    /// Maps a saved op of the default dialect, picks `B`'s kernel for it and reads its attributes.
    ///
    /// A kernel for the op's layout wins over one for any layout, and one for its dtype over one for
    /// any dtype. The types of inputs come from [`OpDesc::input_type`].
    pub fn bind<B: Backend>(&self, desc: &dyn OpDesc) -> Result<Prepared<B::Tensor, B::Context>> {
        self.bind_op::<B>(self.find(desc.op_type())?, desc)
    }

    /// Like [`Self::bind`], for an op of any dialect.
    pub fn bind_op<B: Backend>(
        &self,
        op: &Op,
        desc: &dyn OpDesc,
    ) -> Result<Prepared<B::Tensor, B::Context>> {
        let (signature, candidate) = self.pick_kernel(op, desc, B::NAME)?;
        let sources: Vec<_> = signature
            .inputs()
            .map(ArgumentSource::Input)
            .chain(signature.attrs().map(ArgumentSource::Mapped))
            .collect();
        let subject = Subject::Kernel {
            op: op.schema().saved.clone(),
            kernel: signature.kernel().into(),
        };
        bind(
            op,
            desc,
            subject,
            candidate,
            &sources,
            &signature.outputs().collect::<Vec<_>>(),
        )
    }

    fn pick_kernel<'a>(
        &self,
        op: &'a Op,
        desc: &dyn OpDesc,
        backend: &str,
    ) -> Result<(Signature<'a>, Candidate)> {
        op.view(desc)?;
        op.check_supported(desc)?;
        let saved = &op.schema().saved;
        let signature = op.map_with_inputs(desc)?.ok_or_else(|| {
            let inputs = op
                .schema()
                .inputs
                .iter()
                .filter_map(|slot| Some((slot.saved.clone(), desc.input(&slot.saved)?.kind)));
            match op.schema().kernels.is_empty() {
                true => Error::in_op(saved, ErrorDetail::NoKernelDeclared),
                false => Error::in_op(
                    saved,
                    ErrorDetail::NoKernelForKinds {
                        inputs: inputs.collect(),
                    },
                ),
            }
        })?;
        let key = op.kernel_key(desc)?;
        let candidates = self.functions.named(Role::Kernel, op, signature.kernel());
        let own = || {
            candidates
                .iter()
                .filter(|(function, _)| function.host.name() == backend)
        };
        let on_target = own().next().is_some() && {
            let target = self.backend(backend)?.target;
            key.target.is_none_or(|wanted| wanted == target)
        };
        let layout = key.layout.or(Some(Layout::Nchw));
        let fitting = own().filter(|(function, instance)| {
            on_target
                && [layout, None].contains(&function.layout)
                && [key.dtype, None].contains(&instance.dtype)
        });
        let best = fitting.max_by_key(|(function, instance)| {
            (instance.dtype.is_some(), function.layout.is_some())
        });
        Ok((
            signature,
            *best.ok_or_else(|| miss(saved, signature.kernel(), backend, key, candidates))?,
        ))
    }

    /// Binds the shape function of a saved op.
    pub fn bind_infer_meta(&self, desc: &dyn OpDesc) -> Result<Prepared<TensorMeta, ()>> {
        self.bind_op_infer_meta(self.find(desc.op_type())?, desc)
    }

    /// Like [`Self::bind_infer_meta`], for an op of any dialect.
    pub fn bind_op_infer_meta(
        &self,
        op: &Op,
        desc: &dyn OpDesc,
    ) -> Result<Prepared<TensorMeta, ()>> {
        self.bind_op_infer_meta_over(op, desc)
    }

    /// Whether the shape function of `op` is registered, and written over `V`.
    pub fn has_infer_meta_over<V: 'static>(&self, op: &Op) -> bool {
        let name = op.schema().infer_meta.as_ref().map(|it| &it.func);
        let found = name.and_then(|name| self.functions.named(Role::InferMeta, op, name).first());
        found.is_some_and(|(_, instance)| instance.run.is::<Run<V, ()>>())
    }

    /// Like [`Self::bind_op_infer_meta`], for a function that is written `over = V`.
    pub fn bind_op_infer_meta_over<V: 'static>(
        &self,
        op: &Op,
        desc: &dyn OpDesc,
    ) -> Result<Prepared<V, ()>> {
        let (schema, saved) = (op.schema(), &op.schema().saved);
        let infer_meta = schema
            .infer_meta
            .as_ref()
            .ok_or_else(|| Error::in_op(saved, ErrorDetail::NoInferMetaDeclared))?;
        let func = &infer_meta.func;
        let found = self.functions.named(Role::InferMeta, op, func).first();
        let candidate = found.ok_or_else(|| {
            Error::in_op(
                saved,
                ErrorDetail::InferMetaNotLinked {
                    function: func.clone(),
                },
            )
        })?;
        let sources = infer_meta.params.iter().map(|argument| match argument {
            Argument::Input(index) => ArgumentSource::Input(&schema.inputs[*index].saved),
            Argument::Attr(index) => ArgumentSource::Attr(&schema.attrs[*index]),
            Argument::Literal(value) => ArgumentSource::Literal(value),
        });
        bind_with_all_outputs(op, desc, *candidate, sources)
    }

    /// Binds the rule that lowers a saved op to `T`.
    pub fn bind_lowering<T: LoweringTarget>(
        &self,
        desc: &dyn OpDesc,
    ) -> Result<Prepared<T::Tensor, T::Context>> {
        self.bind_op_lowering::<T>(self.find(desc.op_type())?, desc)
    }

    /// Like [`Self::bind_lowering`], for an op of any dialect.
    pub fn bind_op_lowering<T: LoweringTarget>(
        &self,
        op: &Op,
        desc: &dyn OpDesc,
    ) -> Result<Prepared<T::Tensor, T::Context>> {
        let schema = op.schema();
        let found = self
            .functions
            .named(Role::Op, op, &schema.name)
            .iter()
            .find(|(rule, _)| rule.host.name() == T::NAME);
        let candidate = found.ok_or_else(|| {
            Error::in_op(&schema.saved, ErrorDetail::NoLowering { target: T::NAME })
        })?;
        op.check_supported(desc)?;
        let taken = candidate.1.params.len().saturating_sub(schema.inputs.len());
        let (attrs, omitted) = schema.attrs.split_at(taken.min(schema.attrs.len()));
        for attr in omitted {
            crate::attr::check_omitted(schema, desc, attr, candidate.0.place)?;
        }
        let inputs = schema
            .inputs
            .iter()
            .map(|slot| ArgumentSource::Input(&slot.saved));
        bind_with_all_outputs(
            op,
            desc,
            *candidate,
            inputs.chain(attrs.iter().map(ArgumentSource::Attr)),
        )
    }
}

fn bind_with_all_outputs<'a, V: 'static, C: 'static>(
    op: &Op,
    desc: &dyn OpDesc,
    candidate: Candidate,
    sources: impl Iterator<Item = ArgumentSource<'a>>,
) -> Result<Prepared<V, C>> {
    op.view(desc)?;
    let outputs: Vec<_> = op
        .schema()
        .outputs
        .iter()
        .map(|slot| slot.saved.as_str())
        .collect();
    bind(
        op,
        desc,
        Subject::Op(op.schema().saved.clone()),
        candidate,
        &sources.collect::<Vec<_>>(),
        &outputs,
    )
}

#[cold]
fn miss(op: &str, kernel: &str, backend: &str, key: KernelKey, candidates: &[Candidate]) -> Error {
    let kernel = kernel.to_owned();
    let detail = match candidates {
        [] => ErrorDetail::KernelNotLinked { kernel },
        _ => ErrorDetail::NoKernelForKey {
            kernel,
            backend: backend.into(),
            key,
            available: candidates.iter().map(describe_key).collect(),
        },
    };
    Error::in_op(op, detail)
}

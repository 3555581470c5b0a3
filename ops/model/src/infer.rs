//! Asks an op's shape function.

use crate::{OpRef, VarId};
use op_registry::{Error, Registry, Result, TensorMeta};

impl OpRef<'_> {
    /// The dtypes and shapes of its results, from what `known` says of its operands.
    ///
    /// It is an error if they do not fit, or if a rank depends on a size that is unknown.
    pub fn infer(
        self,
        registry: &Registry,
        mut known: impl FnMut(VarId) -> Option<TensorMeta>,
    ) -> Result<Vec<(VarId, TensorMeta)>> {
        let call = registry.bind_infer_meta(&self)?;
        let operands: Option<Vec<_>> = call
            .operands()
            .iter()
            .map(|at| known(self.operand(at)?))
            .collect();
        let operands = operands.ok_or_else(|| Error::other("the type of an operand is unknown"))?;
        let results = call.run(&mut (), &operands.iter().collect::<Vec<_>>())?;
        let pairs = call.results().iter().zip(results);
        Ok(pairs
            .filter_map(|(at, meta)| self.result(at).zip(meta))
            .collect())
    }
}

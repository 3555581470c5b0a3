//! Holds a run's inputs against those that the model declares.

use super::RunError;
use crate::{Graph, HostTensor, OpRef, VarId};
use foldhash::{HashMap, HashSet};
use op_registry::Value;

impl Graph {
    /// Puts inputs in feed order, or says of each one what is wrong with its name, dtype or shape.
    ///
    /// An image that a convolution reads may differ in height and width: published models declare
    /// one size and are run at others. [`resized_inputs`](Self::resized_inputs) tells of those.
    pub fn check_inputs<'a>(
        &self,
        inputs: &'a [(&str, HostTensor)],
    ) -> Result<Vec<&'a HostTensor>, RunError> {
        let declared = || self.inputs().iter().map(|&id| &self[id]);
        let known: HashSet<&str> = declared().map(|input| input.name().as_str()).collect();
        let (mut given, mut faults) = (HashMap::default(), Vec::new());
        for (name, tensor) in inputs {
            let shown = name.escape_debug();
            if !known.contains(name) {
                let names = declared().map(|input| format!("`{}`", input.name().escape_debug()));
                let names = names.reduce(|list, name| list + ", " + &name);
                let names = names.unwrap_or_else(|| "none".into());
                faults.push(format!("the model has no input `{shown}`; it has {names}"));
            } else if given.insert(*name, tensor).is_some() {
                faults.push(format!("input `{shown}` is given twice"));
            }
        }
        let mut ordered = Vec::new();
        for (&id, input) in self.inputs().iter().zip(declared()) {
            let found = match given.get(input.name().as_str()) {
                None => "is missing".to_owned(),
                Some(it) if input.dtype.is_some_and(|dtype| dtype != it.dtype()) => {
                    format!("has the wrong dtype, being {it}")
                }
                Some(it) if !input.admits(it.shape()) && !self.is_resized(id, it.shape()) => {
                    format!("has the wrong shape, being {it}")
                }
                Some(&tensor) => {
                    ordered.push(tensor);
                    continue;
                }
            };
            let (name, wanted) = (input.name().escape_debug(), input.type_name());
            faults.push(format!("input `{name}` {found}; the model takes {wanted}"));
        }
        match faults.is_empty() {
            true => Ok(ordered),
            false => Err(RunError::Inputs(faults)),
        }
    }

    /// A warning for each image whose height or width is not the declared one.
    pub fn resized_inputs(&self, inputs: &[(&str, HostTensor)]) -> Vec<String> {
        let warning = |(name, tensor): &(&str, HostTensor)| {
            let id = self
                .find(name)
                .filter(|&id| !self[id].admits(tensor.shape()))?;
            let (name, declared) = (name.escape_debug(), self[id].type_name());
            (self.is_resized(id, tensor.shape())).then(|| {
                format!("input `{name}` has the shape of {tensor}, but is declared as {declared}")
            })
        };
        inputs.iter().filter_map(warning).collect()
    }

    /// Whether a convolution reads the input, and `shape` has its rank, batch and channels.
    fn is_resized(&self, input: VarId, shape: &[usize]) -> bool {
        let convolves =
            |op: &OpRef| op.op_type.contains("conv") && op.input_variables("Input") == [input];
        let (Some(convolution), Some(declared)) =
            (self.all_ops().find(convolves), &self[input].shape)
        else {
            return false;
        };
        let channels = match convolution.attrs.get("data_format") {
            Some(Value::Str(layout)) if layout.ends_with('C') => shape.len().wrapping_sub(1),
            _ => 1,
        };
        let fits = |axis| {
            declared
                .get(axis)
                .is_some_and(|size: &Option<usize>| size.is_none_or(|it| it == shape[axis]))
        };
        declared.len() == shape.len() && fits(0) && fits(channels)
    }
}

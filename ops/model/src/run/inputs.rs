//! Checks a run's inputs against those that the model declares.

use super::{InputError, RunError};
use crate::{Graph, HostTensor, Name, Variable};
use foldhash::{HashMap, HashSet};

impl Graph {
    /// Puts inputs in feed order, or says of each one what is wrong with its name, dtype or shape.
    ///
    /// An input may differ along its [resizable axes](Variable::resizable_axes): published models
    /// declare one size of image and are run at others. [`resized_inputs`](Self::resized_inputs)
    /// tells of those.
    pub fn check_inputs<'a>(
        &self,
        inputs: &'a [(&str, HostTensor)],
    ) -> Result<Vec<&'a HostTensor>, RunError> {
        let declared = || self.inputs().iter().map(|&id| &self[id]);
        let known: HashSet<&str> = declared().map(|input| input.name().as_str()).collect();
        let (mut given, mut faults) = (HashMap::default(), Vec::new());
        for &(name, ref tensor) in inputs {
            if !known.contains(name) {
                let known = declared().map(|input| input.name().clone()).collect();
                faults.push(InputError::Unknown {
                    name: name.into(),
                    known,
                });
            } else if given.insert(name, tensor).is_some() {
                faults.push(InputError::Repeated { name: name.into() });
            }
        }
        let mut ordered = Vec::new();
        for input in declared() {
            let (name, declared) = (input.name().clone(), || input.type_name());
            match given.get(name.as_str()) {
                None => faults.push(InputError::Missing {
                    name,
                    declared: declared(),
                }),
                Some(it) if input.dtype.is_some_and(|dtype| dtype != it.dtype()) => {
                    faults.push(InputError::Dtype {
                        name,
                        found: it.to_string(),
                        declared: declared(),
                    });
                }
                Some(it) if !admits_resized(input, it.shape()) => {
                    faults.push(InputError::Shape {
                        name,
                        found: it.to_string(),
                        declared: declared(),
                    });
                }
                Some(&tensor) => ordered.push(tensor),
            }
        }
        match faults.is_empty() {
            true => Ok(ordered),
            false => Err(RunError::Inputs(faults)),
        }
    }

    /// A warning for each input whose size along a resizable axis is not the declared one.
    pub fn resized_inputs(&self, inputs: &[(&str, HostTensor)]) -> Vec<InputError> {
        let warning = |(name, tensor): &(&str, HostTensor)| {
            let input = &self[self.find(name)?];
            let is_resized = !input.admits(tensor.shape()) && admits_resized(input, tensor.shape());
            is_resized.then(|| InputError::Resized {
                name: Name::new(name),
                found: tensor.to_string(),
                declared: input.type_name(),
            })
        };
        inputs.iter().filter_map(warning).collect()
    }
}

fn admits_resized(input: &Variable, sizes: &[usize]) -> bool {
    let mut loose = input.without_value();
    for (axis, size) in (0..u64::BITS).zip(loose.shape.iter_mut().flatten()) {
        *size = size.filter(|_| input.resizable_axes >> axis & 1 == 0);
    }
    loose.admits(sizes)
}

//! Holds a run's inputs against those that the model declares.

use super::RunError;
use crate::{Graph, HostTensor};
use foldhash::{HashMap, HashSet};

impl Graph {
    /// Puts inputs in feed order, or says of each one what is wrong with its name, dtype or shape.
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
        for input in declared() {
            let found = match given.get(input.name().as_str()) {
                None => "is missing".to_owned(),
                Some(it) if input.dtype.is_some_and(|dtype| dtype != it.dtype()) => {
                    format!("has the wrong dtype, being {it}")
                }
                Some(it) if !input.admits(it.shape()) => format!("has the wrong shape, being {it}"),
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
}

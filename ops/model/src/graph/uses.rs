//! Who reads each variable, and how to make them read another.

use super::{BlockId, Flaw, Graph, Unsound, VarId};

/// One place that reads a variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reader {
    /// The op at this position of a block.
    Op(BlockId, usize),
    /// The results of a block.
    Results(BlockId),
}

/// The readers of each variable, as they were when [`Graph::uses`] was called.
#[derive(Clone, Debug)]
pub struct Uses {
    /// By variable, where its readers start; and last, where all end.
    starts: Vec<usize>,
    readers: Vec<Reader>,
}

impl Uses {
    /// The readers of a variable, each as often as it reads it.
    pub fn of(&self, id: VarId) -> &[Reader] {
        &self.readers[self.starts[id.index()]..self.starts[id.index() + 1]]
    }
}

impl Graph {
    /// The readers of each variable.
    pub fn uses(&self) -> Uses {
        let mut all = Vec::new();
        for (id, block) in self.blocks() {
            for (index, op) in block.ops.iter().enumerate() {
                all.extend(
                    op.reads()
                        .into_iter()
                        .map(|read| (read, Reader::Op(id, index))),
                );
            }
            all.extend(
                block
                    .results
                    .iter()
                    .map(|&read| (read, Reader::Results(id))),
            );
        }
        let mut starts = vec![0; self.variables.len() + 1];
        all.iter().for_each(|(id, _)| starts[id.index()] += 1);
        for index in 1..starts.len() {
            starts[index] += starts[index - 1];
        }
        let mut readers = vec![Reader::Results(BlockId::ROOT); all.len()];
        for (id, reader) in all.into_iter().rev() {
            starts[id.index()] -= 1;
            readers[starts[id.index()]] = reader;
        }
        Uses { starts, readers }
    }

    /// Makes all readers of `old` read `new`. If that has another type, or has no value yet at one
    /// of them, it is an error and the graph is as before.
    ///
    /// It takes time for the whole graph. Many changes are work for a [rule](crate::rewrite).
    pub fn replace_uses(&mut self, old: VarId, new: VarId) -> Result<(), Unsound> {
        let (was, now) = (&self[old], &self[new]);
        if crate::Known::declared(was).contradicts(&crate::Known::declared(now)) {
            let flaw = Flaw::OtherType {
                found: now.type_name(),
                wanted: was.type_name(),
            };
            return Err(Unsound { place: None, flaw });
        }
        let mut changed = self.clone();
        for block in &mut changed.blocks {
            let read = block
                .ops
                .iter_mut()
                .flat_map(|op| op.reads_mut())
                .chain(&mut block.results);
            read.filter(|id| **id == old).for_each(|id| *id = new);
        }
        changed.verify().map(|()| *self = changed)
    }
}

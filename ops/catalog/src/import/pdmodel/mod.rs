//! Reads a `ProgramDesc` message: a `.pdmodel` or `__model__` file.

mod attribute;
mod proto;
mod roles;
mod variable;

pub(super) use variable::tensor_desc;

use super::draft::{Draft, add_attribute_operand};
use super::releases::Release;
use super::wire::{Field, Message};
use crate::import::Result;
use bytes::Bytes;
use foldhash::HashMap;
use op_model::load::{ImportError, Part};
use op_model::{Attributes, BlockId, EncodedAttr, Graph, Name, Op, OpPlace, Slot, VarId, limits};
use op_registry::Value;
use smallvec::SmallVec;

/// What an op names where it has no variable for a position.
const NO_VARIABLE: &[u8] = b"@EMPTY@";

pub(super) fn read(file: &Bytes) -> Result<(Graph, Release)> {
    let mut reader = Reader {
        file,
        draft: Draft::default(),
        blocks: Vec::new(),
        versions: HashMap::default(),
        attrs: Vec::new(),
    };
    let (mut program, mut release) = (Message(file), Release(0));
    while let Some((number, field)) = program.field()? {
        match number {
            proto::program::BLOCKS => {
                let index = reader.blocks.len();
                reader
                    .declare_block(field.message()?)
                    .map_err(|error| error.within(Part::Block(index)))?;
            }
            proto::program::VERSION => {
                let version = field
                    .message()?
                    .last(proto::version::NUMBER)?
                    .map_or(Ok(0), Field::integer)?;
                release = Release(version.try_into().map_err(|_| "its version is negative")?);
            }
            proto::program::OP_VERSION_MAP => reader.read_versions(field.message()?)?,
            _ => {}
        }
    }
    if reader.blocks.is_empty() {
        return Err("it has no block, so it is not a Paddle program".into());
    }
    for block in 0..reader.blocks.len() {
        reader.read_ops(block)?;
    }
    let ids: Vec<_> = reader.blocks.iter().map(|block| block.id).collect();
    roles::assign(&mut reader.draft, &ids)?;
    Ok((reader.draft.finish(super::PDMODEL)?, release))
}

struct Reader<'a> {
    file: &'a Bytes,
    draft: Draft,
    blocks: Vec<SavedBlock<'a>>,
    versions: HashMap<&'a str, u32>,
    /// The attributes of the op being read, kept here to give each op a list of the exact size.
    attrs: Vec<EncodedAttr>,
}

struct SavedBlock<'a> {
    id: BlockId,
    parent: Option<usize>,
    /// For a gradient's block, the block whose variables it also sees.
    forward: Option<usize>,
    depth: usize,
    names: HashMap<&'a [u8], VarId>,
    ops: Vec<Message<'a>>,
}

impl<'a> Reader<'a> {
    fn read_versions(&mut self, mut map: Message<'a>) -> Result<()> {
        while let Some((number, pair)) = map.field()? {
            if number != proto::op_version_map::PAIR {
                continue;
            }
            let pair = pair.message()?;
            let (Some(name), Some(version)) = (
                pair.last(proto::op_version_pair::OP_NAME)?,
                pair.last(proto::op_version_pair::OP_VERSION)?,
            ) else {
                return Err("an entry of the op version map is incomplete".into());
            };
            let version = version
                .message()?
                .last(proto::version::NUMBER)?
                .map_or(Ok(0), Field::integer)?;
            let version = u32::try_from(version).map_err(|_| "an op's version is negative")?;
            self.versions.insert(name.text()?, version);
            limits::check(self.versions.len(), limits::ITEMS, "op versions")?;
        }
        Ok(())
    }

    fn declare_block(&mut self, mut message: Message<'a>) -> Result<()> {
        let index = self.blocks.len();
        let (mut parent, mut forward) = (None, None);
        let (mut variables, mut ops) = (Vec::new(), Vec::new());
        while let Some((number, field)) = message.field()? {
            match number {
                proto::block::PARENT => parent = Some(field.integer()?),
                proto::block::VARS => variables.push(field.message()?),
                proto::block::OPS => {
                    self.draft.count_op()?;
                    ops.push(field.message()?);
                }
                proto::block::FORWARD => forward = usize::try_from(field.integer()?).ok(),
                _ => {}
            }
            limits::check(variables.len(), limits::ITEMS, "variables")?;
        }
        let parent = parent.ok_or("it names no parent, so this is not a Paddle program")?;
        let (id, parent) = match usize::try_from(parent) {
            _ if index == 0 => (BlockId::ROOT, None),
            Ok(parent) if parent < index => (self.draft.add_block()?, Some(parent)),
            _ => {
                return Err(format!("its parent, block {parent}, is not an earlier block").into());
            }
        };
        let depth = parent.map_or(0, |parent| self.blocks[parent].depth + 1);
        limits::check(depth, limits::NESTING, "nested blocks")?;
        self.blocks.push(SavedBlock {
            id,
            parent,
            forward: forward.filter(|&forward| forward < index),
            depth,
            names: HashMap::with_capacity_and_hasher(variables.len(), Default::default()),
            ops,
        });
        self.draft.graph.reserve_variables(variables.len());
        variables
            .into_iter()
            .try_for_each(|variable| self.declare_variable(index, variable))
    }

    fn declare_variable(&mut self, block: usize, message: Message<'a>) -> Result<()> {
        let (name, variable) = variable::variable(message)?;
        // A weight is the root's, whichever blocks declare it.
        let owner = if variable.persistable { 0 } else { block };
        let SavedBlock { id, names, .. } = &mut self.blocks[owner];
        if owner != block && names.contains_key(name.as_bytes()) {
            return Ok(());
        }
        match names.insert(name.as_bytes(), self.draft.declare(*id, variable)?) {
            None => Ok(()),
            Some(_) => Err(format!("variable `{}` is declared twice", name.escape_debug()).into()),
        }
    }

    #[inline]
    fn visible(&self, block: usize, name: &[u8]) -> Option<VarId> {
        let mut block = &self.blocks[block];
        loop {
            if let Some(&id) = block.names.get(name) {
                return Some(id);
            }
            let forward = block.forward.map(|forward| &self.blocks[forward].names);
            if let Some(&id) = forward.and_then(|names| names.get(name)) {
                return Some(id);
            }
            block = &self.blocks[block.parent?];
        }
    }

    #[inline]
    fn resolve(&mut self, block: usize, name: &[u8]) -> Result<VarId> {
        self.draft.count_references(1)?;
        self.visible(block, name).ok_or_else(|| {
            let name = String::from_utf8_lossy(name);
            format!("there is no variable `{}`", name.escape_debug()).into()
        })
    }

    fn read_ops(&mut self, block: usize) -> Result<()> {
        let messages = std::mem::take(&mut self.blocks[block].ops);
        let mut ops = Vec::with_capacity(messages.len());
        for (index, message) in messages.into_iter().enumerate() {
            let mut op = Op {
                saved_index: Some(index as u32),
                ..Op::default()
            };
            self.read_op(block, message, &mut op)
                .map_err(|error: ImportError| {
                    let name = message
                        .last(proto::op::TYPE)
                        .ok()
                        .flatten()
                        .map(Field::text);
                    let name = name.and_then(Result::ok).unwrap_or("?").into();
                    error.within(Part::Op(OpPlace {
                        block,
                        index,
                        name,
                        made_from: None,
                    }))
                })?;
            ops.push(op);
        }
        self.draft.graph[self.blocks[block].id].ops = ops;
        Ok(())
    }

    fn read_op(&mut self, block: usize, mut message: Message<'a>, op: &mut Op) -> Result<()> {
        let file: &'a [u8] = self.file;
        self.attrs.clear();
        let mut references = Vec::new();
        while let Some((number, field)) = message.field()? {
            match number {
                proto::op::INPUTS => self.read_slot(block, field.message()?, &mut op.inputs)?,
                proto::op::OUTPUTS => self.read_slot(block, field.message()?, &mut op.outputs)?,
                proto::op::TYPE => op.op_type = field.text()?.into(),
                proto::op::ATTRS => {
                    let attr = attribute::check(file, field.bytes()?)?;
                    if attribute::is_reference(attr.tag) {
                        let name = &file[attr.name.start as usize..attr.name.end as usize];
                        references.push((
                            String::from_utf8_lossy(name),
                            attribute::value(attr.tag, field.bytes()?),
                        ));
                    }
                    self.attrs.push(attr);
                    limits::check(self.attrs.len(), limits::PARTS_OF_AN_OP, "attributes")?;
                }
                _ => {}
            }
        }
        if op.op_type.is_empty() {
            return Err("it has no name".into());
        }
        op.attrs = Attributes::encoded(self.file.clone(), self.attrs.clone(), attribute::value);
        for (name, value) in references {
            self.follow(block, &name, value, op)?;
        }
        op.version = Some(self.versions.get(&*op.op_type).copied().unwrap_or(0));
        Ok(())
    }

    fn read_slot(
        &mut self,
        block: usize,
        mut message: Message<'a>,
        slots: &mut Vec<Slot>,
    ) -> Result<()> {
        let (mut name, mut variables) = (None, SmallVec::new());
        while let Some((number, field)) = message.field()? {
            match number {
                proto::slot::PARAMETER => name = Some(field),
                proto::slot::ARGUMENTS if field.bytes()? == NO_VARIABLE => {}
                proto::slot::ARGUMENTS => variables.push(self.resolve(block, field.bytes()?)?),
                _ => {}
            }
        }
        let name = name.ok_or("a slot has no name")?;
        if !variables.is_empty() {
            let name = Name::new(name.text()?);
            // Most ops have one or two slots, and a list would start with room for four.
            if slots.len() < 2 {
                slots.reserve_exact(1);
            }
            slots.push(Slot { name, variables });
        }
        limits::check(slots.len(), limits::PARTS_OF_AN_OP, "slots")
    }

    /// Finds the variables or blocks that an attribute names.
    fn follow(
        &mut self,
        block: usize,
        attr: &str,
        value: Option<Value>,
        op: &mut Op,
    ) -> Result<()> {
        let mut operand = |(index, name): (usize, &str)| -> Result<String> {
            limits::check(
                op.inputs.len() + 1,
                limits::PARTS_OF_AN_OP,
                "variables in attributes",
            )?;
            Ok(add_attribute_operand(
                op,
                attr,
                index,
                self.resolve(block, name.as_bytes())?,
            ))
        };
        let slots = match value {
            Some(Value::Var(name)) => Value::Var(operand((0, &name))?.into()),
            Some(Value::Vars(names)) => Value::Vars(
                names
                    .iter()
                    .map(String::as_str)
                    .enumerate()
                    .map(operand)
                    .collect::<Result<_>>()?,
            ),
            Some(Value::Block(index)) => return self.check_blocks(&[index]),
            Some(Value::Blocks(indices)) => return self.check_blocks(&indices),
            _ => return Ok(()),
        };
        op.attrs.set(attr, slots);
        Ok(())
    }

    fn check_blocks(&self, indices: &[i32]) -> Result<()> {
        let exists = |index: i32| usize::try_from(index).is_ok_and(|it| it < self.blocks.len());
        match indices.iter().find(|&&index| !exists(index)) {
            Some(index) => Err(format!("there is no block {index}").into()),
            None => Ok(()),
        }
    }
}

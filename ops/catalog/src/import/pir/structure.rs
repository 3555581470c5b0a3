//! The ops of an `inference.json` that are no kernels: inputs and outputs, lists, control flow and
//! tensor arrays.

use super::{Group, Reader, Saved, blocks_of, json};
use crate::import::Result;
use crate::import::draft::in_place_of;
use op_model::{ArrayOp, BlockId, Op, Role, VarId, Variable};
use op_registry::{AttrType, Value};

impl Saved<'_> {
    fn attr(&self, name: &str) -> Option<&Value<'static>> {
        let found = self.attrs.iter().find(|(known, _)| known == name);
        found.map(|(_, value)| value)
    }

    fn integer(&self, name: &str) -> Result<i32> {
        match self
            .attr(name)
            .map(|it| it.borrowed().coerce(AttrType::Int))
        {
            Some(Ok(Value::Int(number))) => Ok(number),
            _ => Err(format!("it has no integer `{name}`").into()),
        }
    }

    /// Its `N` operands, none of which is a list or left out.
    fn single_operands<const N: usize>(&self) -> Result<[VarId; N]> {
        Ok(singles(&self.operands).ok_or_else(|| format!("it must have {N} operand(s)"))?)
    }

    fn is_persistable(&self) -> Result<bool> {
        let attrs = self
            .json
            .result_attrs
            .map_or(Ok(Vec::new()), json::attributes)?;
        let yes = Value::from([true]);
        Ok(attrs
            .iter()
            .any(|(name, value)| name == "persistable" && *value == yes))
    }
}

fn singles<const N: usize>(groups: &[Group]) -> Option<[VarId; N]> {
    let ids = flat(groups).try_into().ok();
    ids.filter(|_| groups.iter().all(|group| group.len() == 1))
}

fn flat(groups: &[Group]) -> Vec<VarId> {
    groups.iter().flatten().copied().collect()
}

impl Reader<'_> {
    /// The op that `op` becomes, if any.
    pub(super) fn translate(&mut self, op: Saved) -> Result<Option<Op>> {
        let restated = match op.name.as_str() {
            "pd_op.data" | "pd_op.feed" => return self.input(&op),
            "pd_op.fetch" => return self.output(&op).map(Some),
            "builtin.shadow_output" => return Ok(None),
            "builtin.combine" | "builtin.split" | "builtin.slice" => {
                return self.regroup(&op).map(|()| None);
            }
            "cf.yield" if op.block != BlockId::ROOT => {
                self.draft.graph[op.block].results = flat(&op.operands);
                return Ok(None);
            }
            "pd_op.if" => self.branch(&op)?,
            "pd_op.while" => self.repeat(&op)?,
            "pd_op.select_input" if op.operands.len() == 3 => {
                let [mask, zero, one] = op.single_operands()?;
                let [result] = self.single_results(&op)?;
                self.draft.select(mask, one, zero, result)?
            }
            _ => match self.array(&op)? {
                Some(restated) => restated,
                None => return self.kernel(op).map(Some),
            },
        };
        Ok(Some(in_place_of(Op::new(op.name), restated)))
    }

    fn single_results<const N: usize>(&mut self, op: &Saved) -> Result<[VarId; N]> {
        Ok(singles(&self.define_results(op)?)
            .ok_or_else(|| format!("it must have {N} result(s)"))?)
    }

    fn boundary(&mut self, op_type: &str, column: i32) -> Result<(Op, VarId)> {
        let outside = match self.outside {
            Some(id) => id,
            None => self
                .draft
                .declare(BlockId::ROOT, Variable::new("%outside"))?,
        };
        self.outside = Some(outside);
        let op = Op {
            role: Role::Boundary,
            ..Op::new(op_type).with_attr("col", column)
        };
        Ok((op, outside))
    }

    fn input(&mut self, op: &Saved) -> Result<Option<Op>> {
        let (Some(Value::Str(name)), [result]) = (op.attr("name"), &op.results[..]) else {
            return Err("it must have a `name` and one result".into());
        };
        if op.is_persistable()? {
            return self.weight(name, result).map(|()| None);
        }
        let input = self.define_named(name, result)?;
        // Without a column, inputs keep the order of their ops.
        let (feed, outside) = self.boundary("feed", op.integer("col").unwrap_or(0))?;
        Ok(Some(
            feed.with_input("X", [outside]).with_output("Out", [input]),
        ))
    }

    fn output(&mut self, op: &Saved) -> Result<Op> {
        let [output] = op.single_operands()?;
        if let Some(id) = op.results.first().and_then(|result| result.id) {
            self.bind(id, Group::from_elem(output, 1))?;
        }
        let (mut fetch, outside) = self.boundary("fetch", op.integer("col")?)?;
        if let Some(name) = op.attr("name") {
            fetch.attrs.set("name", name.borrowed());
        }
        Ok(fetch
            .with_input("X", [output])
            .with_output("Out", [outside]))
    }

    /// A list is only a group of variables, so making or opening one needs no op.
    fn regroup(&mut self, op: &Saved) -> Result<()> {
        let members = flat(&op.operands);
        let groups: Vec<Group> = match op.name.as_str() {
            "builtin.combine" => vec![members.into()],
            "builtin.split" => members.chunks(1).map(Group::from).collect(),
            _ => {
                let index = op.integer("index")?;
                let member = usize::try_from(index).ok().and_then(|it| members.get(it));
                let member = member.ok_or_else(|| format!("its list has no tensor {index}"))?;
                vec![Group::from_elem(*member, 1)]
            }
        };
        same_count("results", op.results.len(), groups.len())?;
        let mut results = op.results.iter().zip(groups);
        results.try_for_each(|(result, group)| self.bind(result.id.unwrap_or(0), group))
    }

    fn inner_block(
        &mut self,
        block: &json::Block,
        arguments: usize,
        results: usize,
    ) -> Result<BlockId> {
        let id = self.draft.add_block()?;
        self.block(block, id)?;
        let block = &self.draft.graph[id];
        same_count("arguments in its block", block.arguments.len(), arguments)?;
        same_count("values in its `yield`", block.results.len(), results)?;
        Ok(id)
    }

    /// How many variables an op's results are. They are not yet visible in its blocks.
    fn result_count(op: &Saved) -> Result<usize> {
        let count = |ty: &json::Tagged| match ty.members()? {
            Some(members) => Ok(members.len()),
            None => Ok(usize::from(!ty.is_null())),
        };
        op.results.iter().map(|result| count(&result.ty)).sum()
    }

    fn branch(&mut self, op: &Saved) -> Result<Op> {
        let ([condition], count) = (op.single_operands()?, Self::result_count(op)?);
        let nothing = json::Block::default();
        let [then, otherwise] = match &op.json.regions[..] {
            [_, last] if last.blocks.is_empty() => {
                [blocks_of::<1>(&op.json.regions[..1])?[0], &nothing]
            }
            regions => blocks_of(regions)?,
        };
        let blocks = [
            self.inner_block(then, 0, count)?,
            self.inner_block(otherwise, 0, count)?,
        ];
        Ok(Op::built_in(
            Role::If,
            [condition],
            blocks,
            flat(&self.define_results(op)?),
        ))
    }

    fn repeat(&mut self, op: &Saved) -> Result<Op> {
        let operands = flat(&op.operands);
        let (_, initial) = operands.split_first().ok_or("it has no condition")?;
        same_count("results", Self::result_count(op)?, initial.len())?;
        let [body] = blocks_of(&op.json.regions)?;
        let body = self.inner_block(body, initial.len(), operands.len())?;
        Ok(Op::built_in(
            Role::While,
            operands,
            [body],
            flat(&self.define_results(op)?),
        ))
    }

    fn array(&mut self, op: &Saved) -> Result<Option<Op>> {
        let mut operands = flat(&op.operands);
        let (array_op, operand_count, result_count) = match op.name.strip_prefix("pd_op.") {
            Some("create_array") => (ArrayOp::New, 0, 1),
            Some("assign_array" | "assign_array_") => (ArrayOp::Copy, 1, 1),
            Some("array_length") => (ArrayOp::Length, 1, 1),
            Some("array_read" | "slice_array_dense") => (ArrayOp::Read, 2, 1),
            Some("array_write_") => (ArrayOp::Write, 3, 1),
            Some("array_pop") => (ArrayOp::Pop, 1, 2),
            Some("slice_array") => (ArrayOp::Slice, 3, 1),
            Some("array_to_tensor") => {
                let axis = op.integer("axis")?;
                let stack = op.attr("use_stack") == Some(&Value::Bool(true));
                (ArrayOp::Join { axis, stack }, 1, 2)
            }
            _ => return Ok(None),
        };
        let results = flat(&self.define_results(op)?);
        same_count("operands", operands.len(), operand_count)?;
        same_count("results", results.len(), result_count)?;
        match array_op {
            ArrayOp::Write => operands.swap(1, 2),
            ArrayOp::Pop => operands.push(self.draft.index(op.integer("index")?.into())?),
            _ => {}
        }
        if matches!(array_op, ArrayOp::Write | ArrayOp::Pop) {
            self.draft.share(results[0], operands[0]);
        }
        Ok(Some(Op::built_in(
            Role::Array(array_op),
            operands,
            [],
            results,
        )))
    }
}

fn same_count(what: &str, found: usize, wanted: usize) -> Result<()> {
    if found != wanted {
        return Err(format!("it has {found} {what}, and must have {wanted}").into());
    }
    Ok(())
}

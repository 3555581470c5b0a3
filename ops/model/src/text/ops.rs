//! Makes an op of the graph from one of the text, by its definition.

use super::attribute::{Entry, Form, Written};
use super::cursor::Result;
use super::parse::{Parser, WrittenOp};
use super::{DEFAULT_PREFIX, key};
use crate::builder::PLACEMENT;
use crate::load::{ImportError, Part};
use crate::{ArrayOp, BlockId, HostTensor, Known, Op, OpRef, Role, Slot, VarId, Variable, limits};
use op_registry::spec::{self, Schema, naming::suggestion};
use op_registry::{AttrType, DataType, Value};

const GIVEN: [&str; 3] = ["constant", "unset", "weight"];

fn take(attrs: &mut Vec<Entry>, name: &str) -> Option<Written> {
    Some(
        attrs
            .remove(attrs.iter().position(|entry| entry.name == name)?)
            .value,
    )
}

impl Parser<'_> {
    pub(super) fn add(&mut self, block: BlockId, mut written: WrittenOp) -> Result<()> {
        // `graph.shapes` repeats what a saved program has declared, which may be wrong in one that runs.
        let is_checked = written
            .results
            .iter()
            .any(|&id| self.graph[id].shape.is_some());
        if let Some(shapes) = take(&mut written.attrs, key::SHAPES) {
            let each = shapes
                .items()
                .filter(|all| all.len() == written.results.len());
            let each = each.ok_or_else(|| {
                self.cursor
                    .error(shapes.at, "expected a list with a shape for each result")
            })?;
            for (&id, shape) in written.results.iter().zip(each) {
                self.graph[id].shape = self.shape(shape)?;
            }
        }
        let (at, name) = (written.at, std::mem::take(&mut written.name));
        let op = match name.split_once('.') {
            Some((Role::DIALECT, name)) if GIVEN.contains(&name) => {
                return self.given(name, written);
            }
            Some((Role::DIALECT, name)) => self.built_in(name, written)?,
            Some((DEFAULT_PREFIX, name)) => self.kernel(Op::new(name), written)?,
            Some((dialect, name)) => self.kernel(
                Op {
                    dialect: Some(dialect.into()),
                    ..Op::new(name)
                },
                written,
            )?,
            None => {
                let name = name.escape_debug();
                return Err(self.cursor.error(
                    at,
                    format!(
                        "an op's name starts with its dialect, as in \"{DEFAULT_PREFIX}.{name}\""
                    ),
                ));
            }
        };
        self.graph[block].ops.push(op);
        let op = self.graph.op(block, self.graph[block].ops.len() - 1);
        let fault = op
            .check_counts()
            .map_err(|flaw| ImportError::from(crate::Unsound { place: None, flaw }));
        let definition = op
            .definition(self.types.registry)
            .filter(|_| op.fault.is_none());
        // What is only not supported is for whoever runs the op to refuse.
        let mut misfits = definition.map(|it| it.check(&op)).into_iter().flatten();
        let misfit = misfits.find(|error| error.kind() != op_registry::ErrorKind::Unsupported);
        fault
            .and(misfit.map_or(Ok(()), |error| Err(error.into())))
            .map_err(|error| self.cursor.error(at, error))?;
        match is_checked && op.role == Role::Kernel && op.fault.is_none() {
            true => self.check_results(at, op),
            false => Ok(()),
        }
    }

    /// Refuses a result whose type is not the one that follows from the operands.
    fn check_results(&self, at: usize, op: OpRef<'_>) -> Result<()> {
        let declared = |id: VarId| Known::declared(&self.graph[id]);
        // Operands that do not fit are for a run to refuse.
        let inferred = op.infer(self.types.registry, declared).unwrap_or_default();
        let Some((id, known)) = inferred
            .into_iter()
            .find(|(id, known)| known.contradicts(&declared(*id)))
        else {
            return Ok(());
        };
        let (result, mut made) = (&self.graph[id], Variable::new(""));
        (made.kind, made.dtype, made.shape) = (known.kind, known.dtype, known.shape);
        let (name, wanted, made) = (result.name(), result.type_name(), made.type_name());
        Err(self.cursor.error(
            at,
            format!("`{name}` is declared as {wanted}, but the op gives {made}"),
        ))
    }

    fn given(&mut self, name: &str, mut written: WrittenOp) -> Result<()> {
        let error = |reason: &str| {
            self.cursor
                .error(written.at, format!("`graph.{name}` {reason}"))
        };
        let (&[id], [], []) = (
            &written.results[..],
            &written.operands[..],
            &written.blocks[..],
        ) else {
            return Err(error("has one result and no operands"));
        };
        match name {
            "weight" => {
                let name =
                    take(&mut written.attrs, "name").ok_or_else(|| error("needs a `name`"))?;
                self.graph[id].persistable = true;
                self.name(name.at, id, self.text(&name)?)?;
            }
            "constant" => {
                let value =
                    take(&mut written.attrs, "value").ok_or_else(|| error("needs a `value`"))?;
                let (ty, elements) = (
                    Known::declared(&self.graph[id]),
                    value.scalars().unwrap_or_default(),
                );
                let made = || {
                    HostTensor::from_scalars(
                        ty.dtype?,
                        ty.sizes().unwrap_or(vec![elements.len()]),
                        &elements,
                    )
                };
                // A fraction in an integer, or a number past its range, would change unseen.
                let is_exact = |made: &HostTensor| {
                    let is_float = matches!(made.dtype(), DataType::F32 | DataType::F64);
                    is_float
                        || made
                            .scalars()
                            .into_iter()
                            .flatten()
                            .zip(&elements)
                            .all(|(a, b)| a.to_f64() == b.to_f64())
                };
                let misfit = || {
                    format!(
                        "expected a list with each element of a {}",
                        self.graph[id].type_name()
                    )
                };
                let made = value.scalars().and_then(|_| made()).filter(is_exact);
                self.graph[id].value =
                    Some(made.ok_or_else(|| self.cursor.error(value.at, misfit()))?);
            }
            _ => self.graph[id].unset = true,
        }
        self.no_more(&written, name)
    }

    fn no_more(&self, written: &WrittenOp, name: &str) -> Result<()> {
        written.attrs.first().map_or(Ok(()), |entry| {
            Err(self.unknown(entry, &format!("`graph.{name}`"), [key::SHAPES]))
        })
    }

    fn built_in(&self, name: &str, mut written: WrittenOp) -> Result<Op> {
        let Some(mut role) = Role::BUILT_IN.into_iter().find(|role| role.name() == name) else {
            let near = suggestion(
                name,
                Role::BUILT_IN.map(Role::name).into_iter().chain(GIVEN),
            );
            return Err(self.cursor.error(
                written.at,
                format!("no op `graph.{}` can stand here{near}", name.escape_debug()),
            ));
        };
        if let Role::Array(ArrayOp::Join { axis, stack }) = &mut role {
            let mut read = |name, ty| {
                take(&mut written.attrs, name)
                    .map(|it| self.coerced(name, &it, ty))
                    .transpose()
            };
            if let Some(Value::Int(given)) = read("axis", AttrType::Int)? {
                *axis = given;
            }
            *stack = read("stack", AttrType::Bool)? == Some(true.into());
        }
        self.no_more(&written, name)?;
        Ok(Op::built_in(
            role,
            written.operands,
            written.blocks,
            written.results,
        ))
    }

    fn kernel(&self, mut op: Op, mut written: WrittenOp) -> Result<Op> {
        let schema = op.definition(self.types.registry).map(|it| it.schema());
        op.fault = take(&mut written.attrs, key::FAULT)
            .map(|it| self.text(&it).map(Into::into))
            .transpose()?;
        if let Some(version) = take(&mut written.attrs, key::VERSION) {
            let number = version.integer().and_then(|it| it.try_into().ok());
            op.version =
                Some(number.ok_or_else(|| self.cursor.error(version.at, "expected a version"))?);
        }
        let [operands, results] =
            [key::OPERANDS, key::RESULTS].map(|name| take(&mut written.attrs, name));
        op.inputs = self.slots(
            written.at,
            operands.as_ref(),
            &written.operands,
            schema.map(|it| &it.inputs[..]),
        )?;
        op.outputs = self.slots(
            written.at,
            results.as_ref(),
            &written.results,
            schema.map(|it| &it.outputs[..]),
        )?;
        op.blocks = written.blocks;
        let mut named_slots = Vec::new();
        for entry in &written.attrs {
            let value = self.attribute(entry, schema, op.blocks.len())?;
            match &value {
                Value::Var(slot) => named_slots.push(slot.to_string()),
                Value::Vars(slots) => named_slots.extend_from_slice(slots),
                _ => {}
            }
            op.attrs.set(&*entry.name, value);
        }
        if let (Some(schema), Some(operands), None) = (schema, operands, &op.fault) {
            named_slots.extend(schema.saved_inputs().into_iter().map(|slot| slot.saved));
            if let Some(slot) = op
                .inputs
                .iter()
                .find(|slot| !named_slots.iter().any(|known| *known == slot.name))
            {
                let near = suggestion(&slot.name, named_slots.iter().map(String::as_str));
                return Err(self.cursor.error(
                    operands.at,
                    format!(
                        "`{}` has no input `{}`{near}",
                        schema.saved,
                        slot.name.escape_debug()
                    ),
                ));
            }
        }
        Ok(op)
    }

    /// Puts variables in the slots that `names` gives, or else in the declared ones in turn.
    fn slots(
        &self,
        at: usize,
        names: Option<&Written>,
        variables: &[VarId],
        declared: Option<&[spec::Slot]>,
    ) -> Result<Vec<Slot>> {
        let names: Vec<&str> = match (names, declared) {
            (Some(names), _) => {
                let each = names.items().filter(|all| all.len() == variables.len());
                let misfit = || {
                    self.cursor.error(
                        names.at,
                        format!("expected a list of {} slot names", variables.len()),
                    )
                };
                each.ok_or_else(misfit)?
                    .iter()
                    .map(|name| self.text(name))
                    .collect::<Result<_>>()?
            }
            (None, Some(declared)) => in_turn(declared, variables.len()).ok_or_else(|| {
                self.cursor.error(
                    at,
                    format!(
                        "the op's definition has no place for {} tensors on one side",
                        variables.len()
                    ),
                )
            })?,
            (None, None) => vec!["tensors"; variables.len()],
        };
        let mut slots: Vec<Slot> = Vec::new();
        for (name, &id) in names.into_iter().zip(variables) {
            match slots.iter_mut().rfind(|slot| slot.name == name) {
                Some(slot) => slot.variables.push(id),
                None => slots.push(Slot::new(name, [id])),
            }
            limits::check(slots.len(), limits::PARTS_OF_AN_OP, "slots")
                .map_err(|error| self.cursor.error(at, error))?;
        }
        Ok(slots)
    }

    fn attribute(
        &self,
        entry: &Entry,
        schema: Option<&Schema>,
        blocks: usize,
    ) -> Result<Value<'static>> {
        let (name, written) = (entry.name.as_str(), &entry.value);
        let Some(schema) = schema.filter(|_| !PLACEMENT.contains(&name)) else {
            return self.value(written);
        };
        let unknown = || {
            self.unknown(
                entry,
                &format!("`{}`", schema.saved),
                schema.all_attrs().map(|attr| &*attr.saved),
            )
        };
        match (
            schema.saved_attr(name).ok_or_else(unknown)?.ty,
            self.value(written)?,
        ) {
            (_, named @ (Value::Var(_) | Value::Vars(_))) => Ok(named),
            (AttrType::DataType, Value::Str(word)) => word
                .parse::<DataType>()
                .map(Value::from)
                .map_err(|unknown| self.cursor.error(written.at, unknown.to_string())),
            (AttrType::Block, _) => match written.integer() {
                Some(index) if (0..blocks as i64).contains(&index) => {
                    Ok(Value::Block(index as i32))
                }
                _ => Err(self.cursor.error(
                    written.at,
                    format!("expected the position of one of the op's {blocks} blocks"),
                )),
            },
            (ty, _) => self.coerced(name, written, ty),
        }
    }

    fn value(&self, written: &Written) -> Result<Value<'static>> {
        written.value().ok_or_else(|| {
            self.cursor.error(
                written.at,
                "expected a single value, or a list of values of one kind",
            )
        })
    }

    fn coerced(&self, name: &str, written: &Written, ty: AttrType) -> Result<Value<'static>> {
        let placed = |reason: String| {
            self.cursor.error(
                written.at,
                ImportError::from(reason).within(Part::Attribute(name.into())),
            )
        };
        self.value(written)?
            .coerce(ty)
            .map_err(|mismatch| placed(format!("it {mismatch}")))
    }

    pub(super) fn text<'w>(&self, written: &'w Written) -> Result<&'w str> {
        written
            .text()
            .ok_or_else(|| self.cursor.error(written.at, "expected a string"))
    }

    /// `[2, -1]`, or `unit` for an unknown rank.
    pub(super) fn shape(&self, written: &Written) -> Result<Option<Vec<Option<usize>>>> {
        let size = |item: &Written| {
            item.integer()
                .filter(|&size| size >= -1)
                .map(|size| size.try_into().ok())
        };
        let sizes = written
            .items()
            .filter(|all| all.len() <= limits::RANK)
            .and_then(|all| all.iter().map(size).collect());
        match sizes.is_some() || matches!(written.form, Form::Nothing) {
            true => Ok(sizes),
            false => Err(self.cursor.error(
                written.at,
                format!(
                    "expected a list of at most {} sizes, or -1 for a size that varies",
                    limits::RANK
                ),
            )),
        }
    }

    pub(super) fn unknown<'n>(
        &self,
        entry: &Entry,
        owner: &str,
        known: impl IntoIterator<Item = &'n str>,
    ) -> ImportError {
        let (name, near) = (entry.name.escape_debug(), suggestion(&entry.name, known));
        self.cursor
            .error(entry.at, format!("{owner} has no attribute `{name}`{near}"))
    }
}

/// The slot of each of `count` tensors. The first list takes all that no required slot after it needs.
fn in_turn(declared: &[spec::Slot], count: usize) -> Option<Vec<&str>> {
    let mut names = Vec::new();
    for (index, slot) in declared.iter().enumerate() {
        let needed_later = declared[index + 1..]
            .iter()
            .filter(|later| later.is_required())
            .count();
        let (left, least) = (count - names.len(), usize::from(slot.is_required()));
        let spare = left.saturating_sub(needed_later).max(least).min(left);
        names.extend(std::iter::repeat_n(
            &*slot.saved,
            if slot.list { spare } else { spare.min(1) },
        ));
    }
    (names.len() == count).then_some(names)
}

#[cfg(test)]
mod tests {
    use op_registry::spec::Slot;

    #[test]
    fn tensors_fill_slots_in_turn() {
        for (declared, count, expected) in [
            ("a b?", 1, Some("a")),
            ("a b?", 2, Some("a b?")),
            ("a b?", 3, None),
            ("a? b", 1, Some("b")),
            ("a* b c?", 4, Some("a* a* a* b")),
            ("a b", 1, Some("a")),
        ] {
            let slot = |name: &str| Slot {
                saved: name.into(),
                list: name.ends_with('*'),
                optional: name.ends_with('?'),
                ..Slot::default()
            };
            let slots: Vec<_> = declared.split(' ').map(slot).collect();
            assert_eq!(
                super::in_turn(&slots, count)
                    .map(|names| names.join(" "))
                    .as_deref(),
                expected
            );
        }
    }
}

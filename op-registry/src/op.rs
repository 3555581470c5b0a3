//! A registered op, and what can be asked of it.

use crate::error::{Error, ErrorDetail, ErrorKind, Result};
use crate::mapping::{ArgMap, Mapper};
use crate::{Filled, OpDesc, Reading, Signature, View, attr};
use op_spec::{Action, Attr, Schema, Slot};
use std::{borrow::Cow, fmt};

/// A registered op. Keep the reference to skip the look-up by name.
pub struct Op {
    mapper: Mapper,
    schema: Cow<'static, Schema>,
    dialect: String,
}

impl Op {
    pub(crate) fn new(
        dialect: &str,
        schema: Cow<'static, Schema>,
        arg_map: Option<&ArgMap>,
    ) -> Self {
        Self {
            mapper: Mapper::new(&schema, arg_map),
            schema,
            dialect: dialect.to_owned(),
        }
    }

    /// All that is declared about the op.
    #[inline]
    pub fn schema(&self) -> &Schema {
        &self.schema
    }

    /// The name of its dialect.
    pub fn dialect(&self) -> &str {
        &self.dialect
    }

    /// The kernel that a saved op needs, with its arguments; `None` if no kernel takes its kinds of
    /// tensor. It allocates nothing, and looks only at what decides the answer; for an op that
    /// has not been through [`Self::check`] there is [`Self::map_checked`].
    #[inline(always)]
    pub fn map(&self, desc: &impl OpDesc) -> Result<Option<Signature<'_>>> {
        self.mapper.map(&self.schema, desc)
    }

    /// Like [`Self::map`], and an error if the kernel would lack an input, or if anything that the op
    /// does have is at fault. Outputs and attributes may be missing.
    pub fn map_checked(&self, desc: &dyn OpDesc) -> Result<Option<Signature<'_>>> {
        let tolerated = [
            ErrorKind::MissingInput,
            ErrorKind::MissingOutput,
            ErrorKind::MissingAttr,
        ];
        match self
            .check(desc)
            .into_iter()
            .find(|fault| !tolerated.contains(&fault.kind()))
        {
            Some(fault) => Err(fault),
            None => self.map_with_inputs(desc),
        }
    }

    /// Maps, and checks the inputs that the kernel takes. With no kernel it checks them all, since
    /// a missing one is the likely cause.
    pub(crate) fn map_with_inputs(&self, desc: &dyn OpDesc) -> Result<Option<Signature<'_>>> {
        let signature = self.map(&desc)?;
        let is_taken = |slot: &&Slot| {
            signature.is_none_or(|signature| signature.inputs().any(|name| name == slot.saved))
        };
        self.schema
            .inputs
            .iter()
            .filter(is_taken)
            .try_for_each(|slot| self.check_slot(slot, Action::AddInput, desc))?;
        Ok(signature)
    }

    /// Whether [`Self::map`] can answer: the YAML gives the mapping, or an `#[arg_map]` does.
    pub fn is_mappable(&self) -> bool {
        !matches!(self.mapper, Mapper::NeedsArgMap)
    }

    pub(crate) fn has_arg_map(&self) -> bool {
        matches!(self.mapper, Mapper::Written(..))
    }

    /// A saved op's attributes, by name.
    pub fn view<'a>(&'a self, desc: &'a dyn OpDesc) -> Result<View<'a>> {
        View::new(&self.schema, desc)
    }

    /// One attribute of a saved op, and how it came to have its value.
    pub fn read<'a>(&'a self, desc: &'a dyn OpDesc, attr: &'a Attr) -> Result<Reading<'a>> {
        attr::read(&self.schema, desc, attr)
    }

    /// Every way in which a saved op does not fit its schema. Attributes that the schema does not
    /// declare are ignored.
    pub fn check(&self, desc: &dyn OpDesc) -> Vec<Error> {
        if let Err(wrong_op) = self.view(desc) {
            return vec![wrong_op];
        }
        let Schema {
            inputs,
            outputs,
            attrs,
            extra_attrs,
            ..
        } = self.schema();
        let mut errors: Vec<_> = self.check_version(desc).err().into_iter().collect();
        errors.extend(
            inputs
                .iter()
                .filter_map(|slot| self.check_slot(slot, Action::AddInput, desc).err()),
        );
        errors.extend(
            outputs
                .iter()
                .filter_map(|slot| self.check_slot(slot, Action::AddOutput, desc).err()),
        );
        for slot in attrs.iter().filter_map(|attr| attr.tensor.as_ref()) {
            errors.extend(self.check_single(slot, desc.input(slot)).err());
        }
        let extras = extra_attrs
            .iter()
            .filter(|extra| attrs.iter().all(|attr| attr.saved != extra.saved));
        errors.extend(
            attrs
                .iter()
                .chain(extras)
                .filter(|attr| attr.only.is_none())
                .filter_map(|attr| self.read(desc, attr).err()),
        );
        errors.extend(attr::unsupported(&self.schema, desc));
        errors
    }

    /// The first thing that a saved op asks for and no implementation of the op gives.
    pub(crate) fn check_supported(&self, desc: &dyn OpDesc) -> Result<()> {
        let refusal = attr::unsupported(&self.schema, desc).next();
        refusal.map_or(Ok(()), Err)
    }

    pub(crate) fn check_version(&self, desc: &dyn OpDesc) -> Result<()> {
        let (op, known) = (&self.schema.saved, self.schema.version());
        match desc.version() {
            Some(version) if version > known => {
                Err(Error::in_op(op, ErrorDetail::TooNew { version, known }))
            }
            _ => Ok(()),
        }
    }

    /// Checks an input or output slot; `added_by` says which.
    fn check_slot(&self, slot: &Slot, added_by: Action, desc: &dyn OpDesc) -> Result<()> {
        let (op, name) = (&self.schema.saved, &slot.saved);
        let filled = if added_by == Action::AddInput {
            desc.input(name)
        } else {
            desc.output(name)
        };
        let came_later = || {
            self.changes_since(desc.version())
                .any(|change| change.action == added_by && change.name == *name)
        };
        match filled {
            Some(_) if slot.list => Ok(()),
            Some(_) => self.check_single(name, filled),
            None if !slot.is_required() || came_later() => Ok(()),
            None if added_by == Action::AddInput => Err(Error::in_op(
                op,
                ErrorDetail::MissingInput { slot: name.clone() },
            )),
            None => Err(Error::in_op(
                op,
                ErrorDetail::MissingOutput { slot: name.clone() },
            )),
        }
    }

    pub(crate) fn check_single(&self, slot: &str, filled: Option<Filled>) -> Result<()> {
        match filled {
            Some(Filled {
                count: count @ 2.., ..
            }) => Err(Error::in_op(
                &self.schema.saved,
                ErrorDetail::TooManyTensors {
                    slot: slot.into(),
                    count,
                },
            )),
            _ => Ok(()),
        }
    }
}

impl fmt::Debug for Op {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Op({})", self.schema.saved)
    }
}

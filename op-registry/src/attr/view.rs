//! A saved op seen through its schema.

use super::{FromAttr, read};
use crate::desc::{Number, NumberType};
use crate::error::{Error, ErrorDetail, Result};
use crate::{OpDesc, OpType};
use op_spec::naming::nearest;
use op_spec::{Attr, Schema};

/// A saved op seen through its schema. The structs of `#[ops]` wrap it with an accessor per
/// attribute.
#[derive(Clone, Copy)]
pub struct View<'a> {
    schema: &'a Schema,
    desc: &'a dyn OpDesc,
}

impl<'a> View<'a> {
    /// Sees `desc` as the op `O`. It is an error if it describes another op.
    pub fn of<O: OpType>(desc: &'a dyn OpDesc) -> Result<Self> {
        Self::new(O::schema(), desc)
    }

    #[doc(hidden)]
    pub fn wrap<O: OpType>(desc: &'a dyn OpDesc, op: impl FnOnce(Self) -> O) -> Result<O> {
        Self::of::<O>(desc).map(op)
    }

    #[doc(hidden)]
    #[inline(always)]
    pub fn unchecked(schema: &'a Schema, desc: &'a dyn OpDesc) -> Self {
        Self { schema, desc }
    }

    pub(crate) fn new(schema: &'a Schema, desc: &'a dyn OpDesc) -> Result<Self> {
        let (found, saved) = (desc.op_type(), &schema.saved);
        if found != saved {
            return Err(Error::in_op(
                saved,
                ErrorDetail::WrongOp {
                    definition: schema.name.clone(),
                    found: found.into(),
                },
            ));
        }
        Ok(Self { schema, desc })
    }

    /// The description behind the view.
    #[inline]
    pub fn desc(&self) -> &'a dyn OpDesc {
        self.desc
    }

    /// An attribute by its definition name, with defaults and conversions applied.
    pub fn get<T: FromAttr<'a>>(&self, name: &str) -> Result<T> {
        let attrs = || self.schema.all_attrs();
        let attr = attrs().find(|attr| attr.name == name).ok_or_else(|| {
            let near = nearest(name, attrs().map(|attr| &*attr.name));
            Error::in_op(
                &self.schema.saved,
                ErrorDetail::UndeclaredAttr {
                    definition: self.schema.name.clone(),
                    attr: name.into(),
                    nearest: near.map(str::to_owned),
                },
            )
        })?;
        Self::convert(self.schema, self.desc, attr)
    }

    /// An attribute by its place among the declared and then the extra ones.
    #[doc(hidden)]
    #[inline(always)]
    pub fn at<T: FromAttr<'a>>(&self, index: usize) -> Result<T> {
        let Schema {
            attrs,
            extra_attrs,
            checkpoints,
            ..
        } = self.schema;
        let attr = attrs
            .get(index)
            .unwrap_or_else(|| &extra_attrs[index - attrs.len()]);
        if const { T::TYPE.is_plain_number() } {
            let mut number = self.desc.number(&attr.saved);
            if number.0 == NumberType::Absent && checkpoints.is_empty() {
                number = Number::of(attr.default.as_ref());
            }
            if let Some(value) = T::exactly(number) {
                return Ok(value);
            }
        }
        Self::convert(self.schema, self.desc, attr)
    }

    #[inline(never)]
    fn convert<T: FromAttr<'a>>(
        schema: &'a Schema,
        desc: &'a dyn OpDesc,
        attr: &'a Attr,
    ) -> Result<T> {
        // Most attributes are stored as they are declared, and then there is nothing to work out.
        // Going through `read` anyway adds up to 5 ns per op to the mapping of a model.
        let is_plain = attr.choices.is_none() && !attr.ty.may_be_tensor();
        let stored = is_plain.then(|| desc.attr(&attr.saved)).flatten();
        if let Some(value) = stored
            .filter(|value| value.attr_type() == Some(attr.ty))
            .and_then(T::unchanged)
        {
            return Ok(value);
        }
        let value = read(schema, desc, attr)?.value;
        T::from_attr(value).map_err(|why| Error::bad_attr(&schema.saved, &attr.saved, why))
    }
}

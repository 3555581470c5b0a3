//! The `VarDesc` and `TensorDesc` messages.

use super::proto::{dense_desc, kind, tensor, var, var_type};
use crate::import::Result;
use crate::import::wire::{Message, Number};
use op_model::load::{ImportError, Part};
use op_model::{Variable, limits};
use op_registry::{DataType, TensorKind};

/// A variable and its name in the file.
pub(super) fn variable(mut message: Message<'_>) -> Result<(&str, Variable)> {
    let (mut name, mut ty, mut persistable) = (None, None, false);
    while let Some((number, field)) = message.field()? {
        match number {
            var::NAME => name = Some(field.text()?),
            var::TYPE => ty = Some(field.message()?),
            var::PERSISTABLE => persistable = field.integer()? != 0,
            _ => {}
        }
    }
    let name = name.ok_or("a variable has no name")?;
    let mut variable = Variable::new(name);
    let is_tensor = ty
        .ok_or_else(|| ImportError::from("it has no type"))
        .and_then(|ty| set_type(&mut variable, ty))
        .map_err(|error| error.within(Part::Variable(name.into())))?;
    // The lists behind `feed` and `fetch` are marked persistable too, and have no saved value.
    variable.persistable = persistable && is_tensor;
    Ok((name, variable))
}

/// Reads a `VarType`, and says whether it is that of a tensor.
fn set_type(variable: &mut Variable, mut message: Message) -> Result<bool> {
    let (mut ty, mut desc) = (kind::DENSE, None);
    while let Some((number, field)) = message.field()? {
        match number {
            var_type::TYPE => ty = field.integer()?,
            var_type::SELECTED_ROWS | var_type::SPARSE_COO | var_type::SPARSE_CSR => {
                desc = Some(field)
            }
            var_type::DENSE | var_type::ARRAY => {
                desc = field.message()?.last(dense_desc::TENSOR)?
            }
            _ => {}
        }
    }
    variable.kind = match ty {
        kind::DENSE => TensorKind::Dense,
        kind::SELECTED_ROWS => TensorKind::SelectedRows,
        kind::ARRAY => TensorKind::TensorArray,
        kind::SPARSE_COO => TensorKind::SparseCoo,
        kind::SPARSE_CSR => TensorKind::SparseCsr,
        _ => return Ok(false),
    };
    if let Some(desc) = desc {
        let (dtype, shape) = tensor_desc(desc.message()?)?;
        (variable.dtype, variable.shape) = (dtype, Some(shape));
    }
    Ok(true)
}

/// The dtype and dimensions in a `TensorDesc`. Paddle writes other types' numbers for no dtype.
pub(in crate::import) fn tensor_desc(
    mut message: Message,
) -> Result<(Option<DataType>, Vec<Option<usize>>)> {
    let (mut dtype, mut shape) = (None, Vec::new());
    while let Some((number, field)) = message.field()? {
        match number {
            tensor::DATA_TYPE => dtype = DataType::from_number(field.integer()? as i32),
            tensor::DIMS => field.numbers(Number::Varint, |size| {
                if shape.len() <= limits::RANK {
                    shape.push(usize::try_from(size as i64).ok());
                }
            })?,
            _ => {}
        }
    }
    limits::check(shape.len(), limits::RANK, "dimensions")?;
    Ok((dtype, shape))
}

//! The `VarDesc` and `TensorDesc` messages.

use crate::read::wire::{Message, Number};
use crate::{Variable, limits};
use op_registry::{DataType, TensorKind};

/// A variable and its name in the file.
pub(super) fn variable(mut message: Message<'_>) -> Result<(&str, Variable), String> {
    let (mut name, mut ty, mut persistable) = (None, None, false);
    while let Some((number, field)) = message.field()? {
        match number {
            1 => name = Some(field.text()?),
            2 => ty = Some(field.message()?),
            3 => persistable = field.integer()? != 0,
            _ => {}
        }
    }
    let name = name.ok_or("a variable has no name")?;
    let mut variable = Variable::new(name);
    let is_tensor = ty
        .ok_or_else(|| "it has no type".to_owned())
        .and_then(|ty| set_type(&mut variable, ty))
        .map_err(|reason| format!("variable `{}`: {reason}", name.escape_debug()))?;
    // The lists behind `feed` and `fetch` are marked persistable too, and have no saved value.
    variable.persistable = persistable && is_tensor;
    Ok((name, variable))
}

/// Reads a `VarType`, and says whether it is that of a tensor.
fn set_type(variable: &mut Variable, mut message: Message) -> Result<bool, String> {
    const DENSE: i64 = 7;
    let (mut ty, mut desc) = (DENSE, None);
    while let Some((number, field)) = message.field()? {
        match number {
            1 => ty = field.integer()?,
            2 | 11 | 12 => desc = Some(field),
            3 | 4 => desc = field.message()?.last(1)?,
            _ => {}
        }
    }
    variable.kind = match ty {
        DENSE => TensorKind::Dense,
        8 => TensorKind::SelectedRows,
        13 => TensorKind::TensorArray,
        30 => TensorKind::SparseCoo,
        31 => TensorKind::SparseCsr,
        _ => return Ok(false),
    };
    if let Some(desc) = desc {
        let (dtype, shape) = tensor_desc(desc.message()?)?;
        (variable.dtype, variable.shape) = (dtype, Some(shape));
    }
    Ok(true)
}

/// The dtype and dimensions in a `TensorDesc`. Paddle writes other types' numbers for no dtype.
pub(in crate::read) fn tensor_desc(
    mut message: Message,
) -> Result<(Option<DataType>, Vec<Option<usize>>), String> {
    let (mut dtype, mut shape) = (None, Vec::new());
    while let Some((number, field)) = message.field()? {
        match number {
            1 => dtype = DataType::from_number(field.integer()? as i32),
            2 => field.numbers(Number::Varint, |size| {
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

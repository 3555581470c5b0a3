//! The answer of a mapping.

use super::form::Form;
use std::fmt;

/// A kernel with the saved names of its arguments. It prints as `reshape(X; ShapeTensor) -> Out`.
#[derive(Clone, Copy)]
pub struct Signature<'a> {
    pub(super) form: &'a Form,
    /// Two bits for each of `form.tensor_operands`: its tensor is filled, or else its tensor list is.
    pub(super) filled: u64,
}

impl<'a> Signature<'a> {
    /// The kernel's name.
    #[inline]
    pub fn kernel(&self) -> &'a str {
        &self.form.kernel
    }

    /// The input slots, in the kernel's order.
    #[inline]
    pub fn inputs(&self) -> impl ExactSizeIterator<Item = &'a str> + use<'a> {
        self.form.inputs.iter().map(String::as_str)
    }

    /// The attributes, in the kernel's order. For a tensor operand, this has its slot.
    #[inline]
    pub fn attrs(&self) -> impl ExactSizeIterator<Item = &'a str> + use<'a> {
        let Self { form, filled } = *self;
        form.attrs.iter().map(move |(name, operand)| {
            let slot = operand.and_then(|index| match filled >> (2 * index) & 3 {
                0 => None,
                which => form.tensor_operands[index][which as usize - 1].as_ref(),
            });
            slot.unwrap_or(name).as_str()
        })
    }

    /// The output slots, in the kernel's order.
    #[inline]
    pub fn outputs(&self) -> impl ExactSizeIterator<Item = &'a str> + use<'a> {
        self.form.outputs.iter().map(String::as_str)
    }
}

impl fmt::Display for Signature<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let attrs: Vec<_> = self.attrs().collect();
        let separator = if attrs.is_empty() { "" } else { "; " };
        write!(
            f,
            "{}({}{separator}{})",
            self.kernel(),
            self.form.inputs.join(", "),
            attrs.join(", ")
        )?;
        match self.form.outputs.as_slice() {
            [] => Ok(()),
            outputs => write!(f, " -> {}", outputs.join(", ")),
        }
    }
}

impl fmt::Debug for Signature<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

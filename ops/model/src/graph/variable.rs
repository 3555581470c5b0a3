//! What a graph knows of one value.

use super::Name;
use crate::HostTensor;
use op_registry::{DataType, TensorKind};

/// A tensor, or an array of tensors, as the program declares it.
#[derive(Clone, Debug, PartialEq)]
pub struct Variable {
    pub(crate) name: Name,
    /// How it stores its elements.
    pub kind: TensorKind,
    /// The type of its elements, if the program gives it.
    pub dtype: Option<DataType>,
    /// Its dimensions, if the program gives the rank; `None` for one that only a run tells. Of a
    /// tensor array, those of an element.
    pub shape: Option<Vec<Option<usize>>>,
    /// Whether it is a weight, whose value is saved beside the program.
    pub persistable: bool,
    /// The value of a constant, or of a weight once the weights are loaded.
    pub value: Option<HostTensor>,
    /// Whether it stands for a variable of the file that nothing has written yet.
    ///
    /// A branch that does not write a variable gives this, and so may a loop start. A right
    /// program never computes with it, so any value of its dtype can replace it. An unset tensor
    /// array is an empty one.
    pub unset: bool,
    /// For an input, a bit for each axis along which a run may have another size than the declared
    /// one, as images do.
    pub resizable_axes: u64,
}

impl Variable {
    /// A dense tensor of unknown dtype and shape.
    pub fn new(name: impl Into<Name>) -> Self {
        Self {
            name: name.into(),
            kind: TensorKind::Dense,
            dtype: None,
            shape: None,
            persistable: false,
            value: None,
            unset: false,
            resizable_axes: 0,
        }
    }

    /// A dense tensor of this dtype and shape.
    pub fn tensor(
        name: impl Into<Name>,
        dtype: DataType,
        shape: impl IntoIterator<Item: Into<Option<usize>>>,
    ) -> Self {
        Self {
            dtype: Some(dtype),
            shape: Some(shape.into_iter().map(Into::into).collect()),
            ..Self::new(name)
        }
    }

    /// A dense tensor that always has this value.
    pub fn constant(name: impl Into<Name>, value: HostTensor) -> Self {
        let declared = Self::tensor(name, value.dtype(), value.shape().iter().copied());
        Self {
            value: Some(value),
            ..declared
        }
    }

    /// A variable of the same name and type, with no value.
    pub fn without_value(&self) -> Self {
        Self {
            kind: self.kind,
            dtype: self.dtype,
            shape: self.shape.clone(),
            ..Self::new(self.name.clone())
        }
    }

    /// Whether it needs no op or block to give it a value.
    pub fn is_given(&self) -> bool {
        self.persistable || self.unset || self.value.is_some()
    }

    /// Its name, which no other variable of its graph has.
    pub fn name(&self) -> &Name {
        &self.name
    }

    /// Its type for people: `float32[?, 3]`.
    pub fn type_name(&self) -> String {
        let mut text = self.dtype.map_or("unknown", DataType::name).to_owned();
        if let Some(shape) = &self.shape {
            let size = |size: &Option<usize>| size.map_or("?".to_owned(), |size| size.to_string());
            let sizes: Vec<_> = shape.iter().map(size).collect();
            text = format!("{text}[{}]", sizes.join(", "));
        }
        match self.kind {
            TensorKind::Dense => text,
            kind => format!("{kind} of {text}"),
        }
    }

    /// Whether a tensor of these dimensions has its shape.
    pub fn admits(&self, dimensions: &[usize]) -> bool {
        self.shape.as_ref().is_none_or(|shape| {
            let fits = |(wanted, size): (&Option<usize>, _)| wanted.is_none_or(|it| it == size);
            shape.len() == dimensions.len()
                && shape.iter().zip(dimensions.iter().copied()).all(fits)
        })
    }
}

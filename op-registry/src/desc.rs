//! How a runtime shows one of its ops to the registry.

use op_spec::{Target, TensorKind, TensorType, Value};

/// A runtime's description of one saved op. All names are saved names.
///
/// Implement it on the op type that you already have, or use [`SavedOp`].
pub trait OpDesc {
    /// The op's name: `reshape2`.
    fn op_type(&self) -> &str;

    /// What an input slot holds. An empty slot must give `None`, as an absent one does.
    fn input(&self, slot: &str) -> Option<Filled>;

    /// What an output slot holds. An empty slot must give `None`.
    fn output(&self, slot: &str) -> Option<Filled>;

    /// An attribute as it is stored, with no default applied.
    fn attr(&self, name: &str) -> Option<Value<'_>>;

    /// The type of the first tensor in an input slot. Dispatch needs it; mapping does not.
    fn input_type(&self, _slot: &str) -> Option<TensorType> {
        None
    }

    /// Where the runtime has decided to run the op. Dispatch then asks neither its inputs nor its
    /// `Place` attribute for a target.
    fn placement(&self) -> Option<Target> {
        None
    }

    /// The version at which the op was saved. `None` means today's.
    fn version(&self) -> Option<u32> {
        None
    }

    /// [`Self::attr`] for a number. Compiled for each implementor, it drops the work of building a
    /// [`Value`], without which mapping a model's ops takes twice as long.
    #[doc(hidden)]
    #[inline(always)]
    fn number(&self, name: &str) -> Number {
        Number::of(self.attr(name).as_ref())
    }
}

/// An attribute that fits in two registers: its type if it is a number, and then its bits.
#[doc(hidden)]
#[derive(Clone, Copy)]
pub struct Number(pub(crate) NumberType, pub(crate) u64);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum NumberType {
    Bool,
    Int,
    Long,
    Float,
    Double,
    Other,
    Absent,
}

impl Number {
    #[inline(always)]
    pub(crate) fn of(value: Option<&Value>) -> Self {
        match value {
            Some(&Value::Bool(value)) => Self(NumberType::Bool, value.into()),
            Some(&Value::Int(value)) => Self(NumberType::Int, value as u64),
            Some(&Value::Long(value)) => Self(NumberType::Long, value as u64),
            Some(&Value::Float(value)) => Self(NumberType::Float, value.to_bits().into()),
            Some(&Value::Double(value)) => Self(NumberType::Double, value.to_bits()),
            Some(_) => Self(NumberType::Other, 0),
            None => Self(NumberType::Absent, 0),
        }
    }
}

impl<D: OpDesc + ?Sized> OpDesc for &D {
    fn op_type(&self) -> &str {
        (**self).op_type()
    }
    fn input(&self, slot: &str) -> Option<Filled> {
        (**self).input(slot)
    }
    fn output(&self, slot: &str) -> Option<Filled> {
        (**self).output(slot)
    }
    fn attr(&self, name: &str) -> Option<Value<'_>> {
        (**self).attr(name)
    }
    fn input_type(&self, slot: &str) -> Option<TensorType> {
        (**self).input_type(slot)
    }
    fn placement(&self) -> Option<Target> {
        (**self).placement()
    }
    fn version(&self) -> Option<u32> {
        (**self).version()
    }
    fn number(&self, name: &str) -> Number {
        (**self).number(name)
    }
}

/// A slot that holds at least one tensor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Filled {
    /// How many tensors it holds.
    pub count: usize,
    /// The kind of the first.
    pub kind: TensorKind,
}

/// A tensor in a slot of a [`SavedOp`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variable {
    /// Its name in the program.
    pub name: String,
    /// How it stores its elements.
    pub kind: TensorKind,
    /// Its target, layout and dtype, if they are known.
    pub ty: Option<TensorType>,
}

/// A dense tensor of unknown type.
impl From<&str> for Variable {
    fn from(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            kind: TensorKind::Dense,
            ty: None,
        }
    }
}

/// A dense host tensor of this dtype.
impl From<(&str, op_spec::DataType)> for Variable {
    fn from((name, dtype): (&str, op_spec::DataType)) -> Self {
        Self {
            ty: Some(TensorType::host(dtype)),
            ..name.into()
        }
    }
}

/// A tensor of this kind and unknown type.
impl From<(&str, TensorKind)> for Variable {
    fn from((name, kind): (&str, TensorKind)) -> Self {
        Self {
            kind,
            ..name.into()
        }
    }
}

/// An op description that owns its data.
///
/// ```
/// use op_registry::{DataType, SavedOp};
///
/// let desc = SavedOp::new("scale")
///     .with_input("X", [("x", DataType::F32)])
///     .with_output("Out", ["y"])
///     .with_attr("scale", 2.0f32);
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SavedOp {
    /// The op's saved name.
    pub op_type: String,
    /// The input slots and their variables.
    pub inputs: Vec<(String, Vec<Variable>)>,
    /// The output slots and their variables.
    pub outputs: Vec<(String, Vec<Variable>)>,
    /// The attributes as they are stored.
    pub attrs: Vec<(String, Value<'static>)>,
    /// The version at which it was saved. `None` means today's.
    pub version: Option<u32>,
}

impl SavedOp {
    /// An op with no slots or attributes.
    pub fn new(op_type: impl Into<String>) -> Self {
        Self {
            op_type: op_type.into(),
            ..Self::default()
        }
    }

    /// Sets an input slot.
    pub fn with_input(
        mut self,
        slot: &str,
        variables: impl IntoIterator<Item: Into<Variable>>,
    ) -> Self {
        set(
            &mut self.inputs,
            slot,
            variables.into_iter().map(Into::into).collect(),
        );
        self
    }

    /// Sets an output slot.
    pub fn with_output(
        mut self,
        slot: &str,
        variables: impl IntoIterator<Item: Into<Variable>>,
    ) -> Self {
        set(
            &mut self.outputs,
            slot,
            variables.into_iter().map(Into::into).collect(),
        );
        self
    }

    /// Sets an attribute.
    pub fn with_attr<'a>(mut self, name: &str, value: impl Into<Value<'a>>) -> Self {
        set(&mut self.attrs, name, value.into().into_owned());
        self
    }

    /// Sets the version at which the op was saved.
    pub fn with_version(mut self, version: u32) -> Self {
        self.version = Some(version);
        self
    }

    /// The variables in an input slot; none if it is absent.
    #[inline(always)]
    pub fn input_variables(&self, slot: &str) -> &[Variable] {
        get(&self.inputs, slot).map_or(&[], Vec::as_slice)
    }

    /// The variables in an output slot; none if it is absent.
    #[inline(always)]
    pub fn output_variables(&self, slot: &str) -> &[Variable] {
        get(&self.outputs, slot).map_or(&[], Vec::as_slice)
    }
}

#[inline]
fn get<'a, T>(entries: &'a [(String, T)], key: &str) -> Option<&'a T> {
    entries
        .iter()
        .find(|(name, _)| name == key)
        .map(|(_, value)| value)
}

fn set<T>(entries: &mut Vec<(String, T)>, key: &str, value: T) {
    match entries.iter_mut().find(|(name, _)| name == key) {
        Some(entry) => entry.1 = value,
        None => entries.push((key.to_owned(), value)),
    }
}

#[inline(always)]
fn filled(variables: &[Variable]) -> Option<Filled> {
    variables.first().map(|first| Filled {
        count: variables.len(),
        kind: first.kind,
    })
}

impl OpDesc for SavedOp {
    #[inline(always)]
    fn op_type(&self) -> &str {
        &self.op_type
    }
    #[inline(always)]
    fn input(&self, slot: &str) -> Option<Filled> {
        filled(self.input_variables(slot))
    }
    #[inline(always)]
    fn output(&self, slot: &str) -> Option<Filled> {
        filled(self.output_variables(slot))
    }
    #[inline(always)]
    fn attr(&self, name: &str) -> Option<Value<'_>> {
        get(&self.attrs, name).map(Value::borrowed)
    }
    fn input_type(&self, slot: &str) -> Option<TensorType> {
        self.input_variables(slot).first()?.ty
    }
    fn version(&self) -> Option<u32> {
        self.version
    }
    #[inline(always)]
    fn number(&self, name: &str) -> Number {
        Number::of(get(&self.attrs, name))
    }
}

//! Everything that is known about one op.

use crate::{AttrType, DataType, TensorKind, Value};

/// One op, with all that its YAML says merged and every name resolved.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Schema {
    /// The definition name: `matmul`.
    pub name: String,
    /// The name in a saved program: `matmul_v2`.
    pub saved: String,
    /// The name of the generated struct: `Matmul`.
    pub rust_name: String,
    /// What the op does, as plain text.
    pub doc: String,
    /// The tensor arguments, in order.
    pub inputs: Vec<Slot>,
    /// The attributes, in order.
    pub attrs: Vec<Attr>,
    /// Attributes that a saved op may carry and no kernel takes.
    pub extra_attrs: Vec<Attr>,
    /// The results, in order.
    pub outputs: Vec<Slot>,
    /// The kernels, in the order in which mapping tries them.
    pub kernels: Vec<Kernel>,
    /// Where the kernel's dtype comes from; the first that is present wins.
    pub dtype_from: Vec<KeySource>,
    /// Where the kernel's target comes from.
    pub target_from: Vec<KeySource>,
    /// Where the kernel's layout comes from.
    pub layout_from: Vec<KeySource>,
    /// Whether the YAML cannot give the argument map, so that the op needs an `#[arg_map]`.
    pub manual_mapping: bool,
    /// Whether Paddle defines the saved op in C++, so that its YAML only comes close.
    pub approximate: bool,
    /// What passes may assume of it.
    pub traits: Traits,
    /// The function that gives the outputs' shapes and dtypes.
    pub infer_meta: Option<InferMeta>,
    /// The definition name of the op that this one is the gradient of.
    pub forward: Option<String>,
    /// How to make this op's gradient op.
    pub gradient: Option<Gradient>,
    /// The op's changes, oldest first. Their count is its version.
    pub checkpoints: Vec<Checkpoint>,
    /// Whether Paddle's generator overlooks the checkpoints, because `op_version` does not list them
    /// under the name that it looks for. Programs that such a release saves say version 0.
    pub checkpoints_overlooked: bool,
}

impl Schema {
    /// The newest version that is known.
    pub fn version(&self) -> u32 {
        self.checkpoints.len() as u32
    }

    /// The declared attributes, then the extra ones.
    pub fn all_attrs(&self) -> impl Iterator<Item = &Attr> {
        self.attrs.iter().chain(&self.extra_attrs)
    }

    /// The attribute with this saved name.
    pub fn saved_attr(&self, saved: &str) -> Option<&Attr> {
        self.all_attrs().find(|attr| attr.saved == saved)
    }

    /// Every input slot of a saved op: the inputs, then the tensor operands of attributes.
    pub fn saved_inputs(&self) -> Vec<Slot> {
        let mut slots = self.inputs.clone();
        for attr in &self.attrs {
            for (saved, list) in [(&attr.tensor, false), (&attr.tensor_list, true)] {
                slots.extend(saved.iter().map(|saved| Slot {
                    name: attr.name.clone(),
                    saved: saved.clone(),
                    list,
                    optional: true,
                    ..Slot::default()
                }));
            }
        }
        slots
    }
}

/// What passes may assume of an op. Of one that declares nothing they assume nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Traits {
    /// Its results depend only on its arguments, and it has no other effect. So it may be computed
    /// ahead, merged with an equal op, or removed if nothing reads it.
    pub pure: bool,
    /// Its first two inputs may change places if they have one dtype.
    pub commutative: bool,
    /// Its one result has the dtype of its first input, and the shape that all inputs broadcast to.
    pub elementwise: bool,
}

impl Traits {
    /// Those that it has, as YAML names them.
    pub fn names(self) -> Vec<&'static str> {
        let Self {
            pure,
            commutative,
            elementwise,
        } = self;
        let all = [
            ("pure", pure),
            ("commutative", commutative),
            ("elementwise", elementwise),
        ];
        all.into_iter()
            .filter_map(|(name, has)| has.then_some(name))
            .collect()
    }
}

/// An input or output of an op.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Slot {
    /// The name in the definition: `out_grad`.
    pub name: String,
    /// The name in a saved program: `Out@GRAD`.
    pub saved: String,
    /// Whether it holds any number of tensors.
    pub list: bool,
    /// Whether it may be empty.
    pub optional: bool,
    /// Whether this output serves only the gradient.
    pub intermediate: bool,
    /// Whether only some devices use it.
    pub extra: bool,
    /// For an output, the index of the input whose memory it may take over.
    pub in_place_of: Option<usize>,
    /// Whether this input never changes a result.
    pub harmless: bool,
    /// Whether a saved op that fills this input is refused.
    pub only_empty: bool,
}

impl Slot {
    /// Whether every saved op must fill it.
    pub fn is_required(&self) -> bool {
        !(self.optional || self.intermediate || self.extra)
    }
}

/// An attribute of an op.
#[derive(Clone, Debug, PartialEq)]
pub struct Attr {
    /// The name in the definition: `keepdim`.
    pub name: String,
    /// The name in a saved program: `keep_dim`.
    pub saved: String,
    /// The type that accessors and kernels see.
    pub ty: AttrType,
    /// The type that a program stores, such as `float` for a `Scalar`.
    pub stored: AttrType,
    /// The default, as it would be stored.
    pub default: Option<Value<'static>>,
    /// Whether it may be absent although it has no default.
    pub optional: bool,
    /// The input slot whose tensor replaces the value.
    pub tensor: Option<String>,
    /// The input slot whose tensors replace the elements.
    pub tensor_list: Option<String>,
    /// Whether Paddle maps those slots but leaves them out of its description of the op.
    pub slots_unlisted: bool,
    /// Whether a program may store a variable's name as the value.
    pub support_tensor: bool,
    /// The values that a string may have.
    pub choices: Option<Choices>,
    /// Whether the YAML says that it never changes a result. An extra attribute never does, unless
    /// [`Self::only`] limits it.
    pub harmless: bool,
    /// The values that are supported, if not all are. A saved op with another is refused.
    pub only: Option<Vec<Value<'static>>>,
    /// Whether a rule may end its parameters before it. That rule then serves only its default.
    pub omittable: bool,
}

impl Attr {
    /// Whether reading it may give nothing: it is optional, or a dtype that defaults to none.
    pub fn may_be_none(&self) -> bool {
        self.optional
            || self.ty == AttrType::DataType && matches!(self.default, Some(Value::Int(..0)))
    }

    /// One of its values as a person would write it: a dtype has its name.
    pub fn text_of(&self, value: &Value) -> String {
        match (value, self.ty) {
            (&Value::Int(number), AttrType::DataType) => DataType::from_number(number)
                .map_or("undefined", DataType::name)
                .into(),
            _ => value.to_string(),
        }
    }
}

/// The values of a string attribute.
#[derive(Clone, Debug, PartialEq)]
pub struct Choices {
    /// The name of the generated enum.
    pub name: String,
    /// The values, in order.
    pub values: Vec<String>,
}

/// One kernel of an op. Arguments are indices into the op's lists.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Kernel {
    /// The name under which implementations register.
    pub name: String,
    /// The inputs that it takes.
    pub inputs: Vec<usize>,
    /// The attributes that it takes, after the inputs.
    pub attrs: Vec<usize>,
    /// The outputs that it gives.
    pub outputs: Vec<usize>,
    /// The kind of each input, or empty if the definition names none.
    pub input_kinds: Vec<TensorKind>,
    /// The kind of each output, or empty.
    pub output_kinds: Vec<TensorKind>,
    /// The value that each of these attributes must have for this kernel to be chosen. The indices
    /// go by [`Schema::all_attrs`].
    pub when: Vec<(usize, Value<'static>)>,
    /// Names in `param` that are no argument of the op. No function can be checked against these.
    pub unknown_params: Vec<String>,
}

/// A candidate for one part of the kernel key.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum KeySource {
    /// The input with this index.
    Input(usize),
    /// The complex dtype that matches this input's.
    ComplexOf(usize),
    /// The attribute with this index.
    Attr(usize),
    /// Always this dtype.
    Fixed(DataType),
}

/// An op's shape function.
#[derive(Clone, Debug, PartialEq)]
pub struct InferMeta {
    /// The name under which the function registers. Several ops may share one.
    pub func: String,
    /// What it takes, in order.
    pub params: Vec<Argument>,
}

/// Something that an op passes to a function.
#[derive(Clone, Debug, PartialEq)]
pub enum Argument {
    /// The input with this index.
    Input(usize),
    /// The attribute with this index.
    Attr(usize),
    /// A constant.
    Literal(Value<'static>),
}

/// How to build a gradient op from its forward op. All names are saved names.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Gradient {
    /// The op to make: the backward op, or the op that it invokes.
    pub op: String,
    /// Its input slots.
    pub inputs: Vec<GradientSlot>,
    /// Its output slots.
    pub outputs: Vec<GradientSlot>,
    /// Whether it gets all attributes of the forward op.
    pub keeps_attrs: bool,
    /// Attributes that it gets from the forward op under a name of its own: that name, then the
    /// forward op's.
    pub passed_attrs: Vec<(String, String)>,
    /// Attributes that it gets as constants.
    pub fixed_attrs: Vec<(String, Value<'static>)>,
}

/// One slot of a gradient op.
#[derive(Clone, Debug, PartialEq)]
pub struct GradientSlot {
    /// The slot of the gradient op.
    pub slot: String,
    /// The slot of the forward op that fills it.
    pub of: String,
    /// What it takes from that slot.
    pub source: GradientSource,
}

/// What a gradient op takes from a slot of its forward op.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GradientSource {
    /// The input's variables.
    Input,
    /// The output's variables.
    Output,
    /// The gradients of the output's variables.
    OutputGrad,
    /// The gradients of the input's variables, without those that need none.
    InputGrad,
    /// The same, with a placeholder for each that needs none.
    InputGradInFull,
}

/// One step in an op's history.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Checkpoint {
    /// What changed, as plain text.
    pub note: String,
    /// For a dialect that numbers its releases, the one that brought the change.
    pub opset: Option<u32>,
    /// The changes, in order.
    pub changes: Vec<Change>,
}

/// One change to an op.
#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    /// What happened.
    pub action: Action,
    /// The saved name that it happened to.
    pub name: String,
    /// For an added attribute, its value in older programs.
    pub default: Option<Value<'static>>,
}

macro_rules! actions {
    ($($(#[$doc:meta])* $variant:ident = $key:literal,)*) => {
        /// The kind of a [`Change`].
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Action {
            $($(#[$doc])* $variant,)*
        }

        impl Action {
            /// Every action, in order.
            pub const ALL: &'static [Self] = &[$(Self::$variant),*];

            /// The action's key in YAML.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $key,)*
                }
            }
        }
    };
}

actions! {
    /// The op is new.
    AddOp = "add_op",
    /// An input is new.
    AddInput = "add_input",
    /// An output is new.
    AddOutput = "add_output",
    /// An attribute is new.
    AddAttr = "add_attr",
    /// An input is gone.
    DeleteInput = "delete_input",
    /// An output is gone.
    DeleteOutput = "delete_output",
    /// An attribute is gone.
    DeleteAttr = "delete_attr",
    /// An attribute has another default or meaning.
    ModifyAttr = "modify_attr",
    /// The op computes something else, with the same arguments.
    FixBug = "fix_bug",
}

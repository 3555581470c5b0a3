//! The keys of the language. The checker and the JSON Schema are both made from these tables.

/// What a value must look like.
pub(super) enum Shape {
    Text,
    Flag,
    Number,
    /// `null`, where that has a meaning.
    Null,
    List(&'static Shape),
    /// A map whose keys are the user's.
    Map(&'static Shape),
    Record(&'static Record),
    AnyOf(&'static [Shape]),
}

/// A map with known keys.
pub(super) struct Record {
    /// Its name in the JSON Schema.
    pub id: &'static str,
    /// What a message calls it.
    pub what: &'static str,
    pub keys: &'static [&'static [Key]],
    pub required: &'static [&'static str],
}

pub(super) struct Key {
    pub name: &'static str,
    pub shape: Shape,
    pub doc: &'static str,
}

impl Record {
    pub(super) fn keys(&self) -> impl Iterator<Item = &'static Key> + Clone + use<> {
        self.keys.iter().copied().flatten()
    }
}

const fn key(name: &'static str, shape: Shape, doc: &'static str) -> Key {
    Key { name, shape, doc }
}

use Shape::{AnyOf, Flag, List, Map, Null, Number, Text};

const NAMES: Shape = AnyOf(&[Text, List(&Text)]);

pub(super) static INCLUDE: Record = Record {
    id: "include",
    what: "an include",
    keys: &[&[key("include", Text, "Another file, relative to this one.")]],
    required: &["include"],
};

pub(super) static OP: Record = Record {
    id: "op",
    what: "an op",
    keys: &[
        &[key("op", Text, "`name`, or `name (saved_name)`.")],
        &DEFINITION,
        &SAVED_FORM,
        &HISTORY,
    ],
    required: &["op", "args"],
};

pub(super) static BACKWARD_OP: Record = Record {
    id: "backward_op",
    what: "a backward op",
    keys: &[
        &[
            key("backward_op", Text, "`name`, or `name (saved_name)`."),
            key(
                "forward",
                Text,
                "The forward op's signature: `name (ARGS) -> OUTPUTS`.",
            ),
        ],
        &DEFINITION,
        &SAVED_FORM,
    ],
    required: &["backward_op", "args", "output"],
};

pub(super) static COMPAT: Record = Record {
    id: "compat",
    what: "an op_compat entry",
    keys: &[
        &[
            key("op", Text, "`name`, or `name (saved_name)`."),
            key(
                "backward",
                Text,
                "The gradient ops, by order, each with its saved name.",
            ),
        ],
        &SAVED_FORM,
    ],
    required: &["op"],
};

pub(super) static VERSIONS: Record = Record {
    id: "versions",
    what: "an op_version entry",
    keys: &[
        &[key("op", Text, "The definition name or the saved name.")],
        &HISTORY,
    ],
    required: &["op", "version"],
};

static DEFINITION: [Key; 22] = [
    key("doc", Text, "What the op does, as plain text."),
    key("args", Text, "`(TYPE name = DEFAULT, ...)`, tensors first."),
    key(
        "output",
        Text,
        "`Tensor(name)` or `Tensor[](name)`, separated by commas.",
    ),
    key(
        "optional",
        NAMES,
        "The inputs, outputs and attributes that may be absent.",
    ),
    key(
        "intermediate",
        NAMES,
        "The outputs that serve only the gradient.",
    ),
    key(
        "inplace",
        NAMES,
        "`(input -> output)`: the output may take over the input's memory.",
    ),
    key(
        "view",
        NAMES,
        "`(input -> output)`: the output shares the input's memory.",
    ),
    key(
        "choices",
        Map(&AnyOf(&[List(&Text), Shape::Record(&CHOICES)])),
        "The values of string attributes.",
    ),
    key(
        "harmless",
        NAMES,
        "The inputs and attributes that never change a result.",
    ),
    key(
        "omittable",
        NAMES,
        "The last attributes, which a lowering rule may leave out if it serves only their defaults.",
    ),
    key(
        "only",
        Map(&AnyOf(&[Text, List(&Text), Null])),
        "The only values of an attribute that are supported, or `null` for an input that must be empty.",
    ),
    key(
        "kernel",
        AnyOf(&[Shape::Record(&KERNEL), List(&Shape::Record(&KERNEL))]),
        "The op's kernels.",
    ),
    key(
        "infer_meta",
        Shape::Record(&INFER_META),
        "The op's shape function.",
    ),
    key(
        "backward",
        AnyOf(&[Text, Shape::Record(&BACKWARD_OP)]),
        "The gradient op, or its name.",
    ),
    key(
        "invoke",
        Text,
        "`op(arguments)`: this op is a call of another.",
    ),
    key(
        "composite",
        Text,
        "`function(arguments)`: a decomposition in Paddle's C++.",
    ),
    key(
        "no_need_buffer",
        NAMES,
        "The inputs of which only the shape is read.",
    ),
    key(
        "data_transform",
        Shape::Record(&DATA_TRANSFORM),
        "How Paddle prepares the inputs.",
    ),
    key(
        "traits",
        NAMES,
        "Any of `pure`, `commutative` and `elementwise`. Other names are for Paddle's C++.",
    ),
    key("interfaces", NAMES, "For Paddle's C++."),
    key("support_dygraph_mode", Flag, "For Paddle's C++."),
    key("support_tensor", NAMES, "For Paddle's C++."),
];

static SAVED_FORM: [Key; 11] = [
    key("inputs", Map(&Text), "The saved names of inputs."),
    key("outputs", Map(&Text), "The saved names of outputs."),
    key("attrs", Map(&Text), "The saved names of attributes."),
    key(
        "scalar",
        Map(&Shape::Record(&SCALAR)),
        "How each Scalar is saved.",
    ),
    key(
        "int_array",
        Map(&Shape::Record(&INT_ARRAY)),
        "How each IntArray is saved.",
    ),
    key(
        "stored_as",
        Map(&Text),
        "The narrower type in which programs store an attribute.",
    ),
    key(
        "extra",
        Shape::Record(&EXTRA),
        "What a saved op may carry beyond its arguments.",
    ),
    key(
        "manual_signature",
        AnyOf(&[Flag, List(&Text)]),
        "Whether the op needs an `#[arg_map]`.",
    ),
    key(
        "drop_empty_grad",
        NAMES,
        "The gradient outputs that keep a placeholder for each variable.",
    ),
    key(
        "complex_promote",
        NAMES,
        "The inputs that Paddle promotes to a complex dtype together.",
    ),
    key("get_expected_kernel_type", Map(&Text), "For Paddle's C++."),
];

static HISTORY: [Key; 1] = [key(
    "version",
    List(&Shape::Record(&CHECKPOINT)),
    "Checkpoints, oldest first.",
)];

static CHOICES: Record = Record {
    id: "choices",
    what: "`choices`",
    keys: &[&[
        key("name", Text, "The name of the enum."),
        key("values", List(&Text), "The values."),
    ]],
    required: &["values"],
};

static KERNEL: Record = Record {
    id: "kernel",
    what: "`kernel`",
    keys: &[&[
        key(
            "func",
            Text,
            "The kernels' names, each with an optional `{KINDS -> KINDS}`.",
        ),
        key(
            "param",
            NAMES,
            "The arguments that they take. By default, all.",
        ),
        key(
            "output",
            NAMES,
            "The outputs that they give. By default, all.",
        ),
        key(
            "when",
            Map(&Text),
            "The value that each attribute must have for them to be chosen.",
        ),
        key(
            "data_type",
            Text,
            "Where the key's dtype comes from: `dtype > x`.",
        ),
        key(
            "backend",
            Text,
            "Where the key's target comes from: `place > x`.",
        ),
        key("layout", Text, "Where the key's layout comes from."),
        key("force_backend", Text, "For Paddle's C++."),
    ]],
    required: &["func"],
};

static INFER_META: Record = Record {
    id: "infer_meta",
    what: "`infer_meta`",
    keys: &[&[
        key("func", Text, "The name under which the function registers."),
        key(
            "param",
            NAMES,
            "What it takes. By default, what the first kernel takes.",
        ),
        key("spmd_rule", Text, "For Paddle's C++."),
        key("local_shape", Text, "For Paddle's C++."),
        key("global_shape", Text, "For Paddle's C++."),
    ]],
    required: &["func"],
};

static DATA_TRANSFORM: Record = Record {
    id: "data_transform",
    what: "`data_transform`",
    keys: &[&[
        key("skip_transform", NAMES, "The inputs that stay as they are."),
        key("support_trans_dtype", NAMES, "The inputs that may be cast."),
    ]],
    required: &[],
};

static TENSOR_ATTR: [Key; 3] = [
    key("data_type", Text, "The type that a program stores."),
    key(
        "tensor_name",
        Text,
        "The slot of the tensor that replaces the value.",
    ),
    key(
        "support_tensor",
        Flag,
        "Whether a program may store a variable's name as the value.",
    ),
];

static SCALAR: Record = Record {
    id: "scalar",
    what: "`scalar`",
    keys: &[&TENSOR_ATTR],
    required: &[],
};

static INT_ARRAY: Record = Record {
    id: "int_array",
    what: "`int_array`",
    keys: &[
        &TENSOR_ATTR,
        &[key(
            "tensors_name",
            Text,
            "The slot of the tensors that replace the elements.",
        )],
    ],
    required: &[],
};

static EXTRA: Record = Record {
    id: "extra",
    what: "`extra`",
    keys: &[&[
        key(
            "attrs",
            List(&Text),
            "`TYPE name = DEFAULT`: attributes that no kernel takes.",
        ),
        key("inputs", NAMES, "The inputs that only some devices use."),
        key("outputs", NAMES, "The outputs that only some devices use."),
    ]],
    required: &[],
};

static CHECKPOINT: Record = Record {
    id: "checkpoint",
    what: "a checkpoint",
    keys: &[&[
        key("checkpoint", Text, "What changed, as plain text."),
        key(
            "opset",
            Number,
            "The release of the dialect that brought the change.",
        ),
        key("action", List(&Shape::Record(&ACTION)), "The changes."),
    ]],
    required: &["checkpoint"],
};

static ACTION: Record = Record {
    id: "action",
    what: "an action",
    keys: &[&[
        key("add_op", Text, "The op is new."),
        key("add_input", Text, "This input is new."),
        key("add_output", Text, "This output is new."),
        key("add_attr", Text, "This attribute is new."),
        key("delete_input", Text, "This input is gone."),
        key("delete_output", Text, "This output is gone."),
        key("delete_attr", Text, "This attribute is gone."),
        key(
            "modify_attr",
            Text,
            "This attribute has another default or meaning.",
        ),
        key("fix_bug", Text, "The op computes something else."),
        key(
            "name",
            Text,
            "The name, where the action's own key has none.",
        ),
        key("comment", Text, "Why."),
        key(
            "default",
            Text,
            "What an added attribute reads as in older programs.",
        ),
    ]],
    required: &[],
};

//! The ops of Paddle 3 that their definition alone does not translate.

/// An operand that the saved op does without.
pub(super) const UNUSED: &str = "";

/// An op of Paddle 3 that is another in a `.pdmodel`, or has its operands in another order.
pub(super) struct Variant {
    name: &'static str,
    pub(super) definition: &'static str,
    /// The input or attribute that each operand fills.
    pub(super) operands: &'static [&'static str],
    /// The operand that it overwrites, if it works in place.
    pub(super) overwrites: usize,
    /// An attribute that it always has.
    pub(super) flag: Option<(&'static str, bool)>,
}

const fn variant(
    name: &'static str,
    definition: &'static str,
    operands: &'static [&'static str],
) -> Variant {
    Variant {
        name,
        definition,
        operands,
        overwrites: 0,
        flag: None,
    }
}

const VARIANTS: &[Variant] = &[
    variant("assign_value_", "assign_value", &[UNUSED]),
    variant("full_", "full", &[UNUSED]),
    variant("full_with_tensor", "full", &["value", "shape"]),
    variant("split_with_num", "split", &["x", "axis"]),
    variant("set_value", "set_value", &["x", "starts", "ends", "steps"]),
    variant(
        "set_value_with_tensor",
        "set_value",
        &["x", "value", "starts", "ends", "steps"],
    ),
    variant(
        "repeat_interleave_with_tensor_index",
        "repeat_interleave",
        &["x", "repeats_tensor"],
    ),
    variant(
        "rnn",
        "rnn",
        &["x", "pre_state", "weight_list", "sequence_length", UNUSED],
    ),
    Variant {
        overwrites: 1,
        ..variant("assign_out_", "assign", &["x", UNUSED])
    },
    // Paddle 3 sorts whatever the attribute says.
    Variant {
        flag: Some(("is_sorted", true)),
        ..variant("unique", "unique", &["x"])
    },
    Variant {
        flag: Some(("lower", true)),
        ..variant("tril", "tril_triu", &["x"])
    },
    Variant {
        flag: Some(("lower", false)),
        ..variant("triu", "tril_triu", &["x"])
    },
];

/// The variant of this name, which may have an underscore after it for working in place.
pub(super) fn find(name: &str) -> Option<&'static Variant> {
    let plain = name.strip_suffix('_').unwrap_or(name);
    VARIANTS
        .iter()
        .find(|it| it.name == name || it.name == plain)
}

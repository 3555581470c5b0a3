//! Pairs a rule's parameters with its pattern.

use super::parse::Node;
use crate::item::{Item, Param};
use op_spec::naming::{plain, suggestion};
use syn::{Error, GenericArgument, Path, PathArguments, Result, Type};

/// What a parameter is given.
pub(super) enum Argument {
    /// The op at this position of [`Node::all`].
    Op(usize),
    /// The tensors with the name at this position of [`Rule::names`].
    Tensors(usize),
}

pub(super) struct Rule<'a> {
    pub builder: &'a Type,
    pub ops: Vec<&'a Node>,
    pub names: Vec<String>,
    pub arguments: Vec<(&'a Param, Argument)>,
}

impl<'a> Rule<'a> {
    pub(super) fn new(pattern: &'a Node, item: &'a Item) -> Result<Self> {
        let (builder, ops) = (item.builder()?, pattern.all());
        let mut names = Vec::new();
        for node in &ops {
            for (index, input) in node.inputs.iter().enumerate() {
                let slot = &input.slot;
                if node.inputs[..index].iter().any(|other| other.slot == *slot) {
                    return Err(Error::new(
                        slot.span(),
                        format!("the input `{slot}` is given twice"),
                    ));
                }
                let name = input.name.as_ref().map(|name| plain(&name.to_string()));
                names.extend(name.filter(|name| !names.contains(name)));
            }
        }
        let mut rule = Self {
            builder,
            ops,
            names,
            arguments: Vec::new(),
        };
        for param in &item.params[1..] {
            let argument = match matched_op(&param.ty) {
                Some(op) => rule.op(op)?,
                None => rule.tensors(param)?,
            };
            rule.arguments.push((param, argument));
        }
        Ok(rule)
    }

    /// The first such op that no earlier parameter takes.
    fn op(&self, wanted: &Path) -> Result<Argument> {
        let name = |path: &Path| {
            path.segments
                .last()
                .map(|last| last.ident.to_string())
                .unwrap_or_default()
        };
        let is_taken = |index| {
            self.arguments
                .iter()
                .any(|(_, it)| matches!(it, Argument::Op(at) if *at == index))
        };
        let mut such = (0..self.ops.len())
            .filter(|&index| name(&self.ops[index].op) == name(wanted))
            .peekable();
        let further = if such.peek().is_some() {
            "further "
        } else {
            ""
        };
        such.find(|&index| !is_taken(index))
            .map(Argument::Op)
            .ok_or_else(|| {
                Error::new_spanned(
                    wanted,
                    format!("the pattern has no {further}`{}`", name(wanted)),
                )
            })
    }

    fn tensors(&self, param: &Param) -> Result<Argument> {
        let name = plain(&param.name.to_string());
        self.names
            .iter()
            .position(|known| *known == name)
            .map(Argument::Tensors)
            .ok_or_else(|| {
                let hint = match suggestion(&name, self.names.iter().map(String::as_str)) {
                    near if near.is_empty() => {
                        "; an op's attributes are read through a `Matched<Op>`".into()
                    }
                    near => near,
                };
                Error::new(
                    param.name.span(),
                    format!("the pattern names no tensor `{name}`{hint}"),
                )
            })
    }
}

/// The `Op` of `Matched<Op>`.
fn matched_op(ty: &Type) -> Option<&Path> {
    let Type::Path(ty) = ty else { return None };
    let last = ty
        .path
        .segments
        .last()
        .filter(|last| last.ident == "Matched")?;
    let PathArguments::AngleBracketed(generics) = &last.arguments else {
        return None;
    };
    let mut op = match generics.args.first()? {
        GenericArgument::Type(op) => op,
        _ => return None,
    };
    // `macro_rules!` puts an invisible group around a path that it was given.
    while let Type::Group(group) = op {
        op = &group.elem;
    }
    match op {
        Type::Path(op) => Some(&op.path),
        _ => None,
    }
}

//! Parses `args`, `output` and the other small notations inside scalars.

use super::limits::{MAX_ARGUMENTS, MAX_NAME};
use super::{Severity, faults::Faults, node::Text};
use crate::{AttrType, naming};
use std::collections::HashMap;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum ArgType {
    Tensor {
        list: bool,
    },
    /// The declared type and the stored one.
    Attr(AttrType, AttrType),
    /// Already reported, so it agrees with everything.
    Unknown,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Arg<'a> {
    pub ty: ArgType,
    pub type_text: Text<'a>,
    pub name: Text<'a>,
    pub default: Option<Text<'a>>,
}

impl<'a> Arg<'a> {
    /// The name. That of a bare `Tensor` output is `out`.
    pub(super) fn name(&self) -> &'a str {
        if self.name.is_empty() {
            "out"
        } else {
            self.name.as_str()
        }
    }

    pub(super) fn place(&self) -> Text<'a> {
        if self.name.is_empty() {
            self.type_text
        } else {
            self.name
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Signature<'a> {
    pub inputs: Vec<Arg<'a>>,
    pub attrs: Vec<Arg<'a>>,
    pub outputs: Vec<Arg<'a>>,
    /// Whether part of it could not be read, so that a name may be missing for that reason alone.
    pub partial: bool,
}

impl<'a> Signature<'a> {
    pub(super) fn parse(
        args: Option<Text<'a>>,
        outputs: Option<Text<'a>>,
        faults: &mut Faults,
    ) -> Self {
        let mut signature = Self {
            partial: args.is_none(),
            ..Self::default()
        };
        if let Some(args) = args {
            match args.bracketed(b'(') {
                Some((inner, rest)) if rest.is_empty() => signature.parse_args(inner, faults),
                _ => {
                    faults.error(args, "arguments stand in one pair of parentheses, with every bracket and quote closed".into()).help("write `(Tensor x, int axis = -1)`");
                    signature.partial = true;
                }
            }
        }
        let outputs = signature.each(outputs, faults, output);
        signature.outputs = without_repeats(outputs, "output", faults);
        signature
    }

    fn each(
        &mut self,
        list: Option<Text<'a>>,
        faults: &mut Faults,
        parse: fn(Text<'a>, &mut Faults) -> Option<Arg<'a>>,
    ) -> Vec<Arg<'a>> {
        let mut pieces = list.map(|list| list.pieces(b',')).unwrap_or_default();
        pieces.pop_if(|last| last.is_empty());
        if let Some(&beyond) = pieces.get(MAX_ARGUMENTS) {
            faults.error(
                beyond,
                format!("this list is longer than the limit of {MAX_ARGUMENTS}"),
            );
            pieces.clear();
            self.partial = true;
        }
        let parsed: Vec<_> = pieces
            .iter()
            .filter_map(|&piece| parse(piece, faults))
            .collect();
        self.partial |= parsed.len() < pieces.len();
        parsed
    }

    fn parse_args(&mut self, list: Text<'a>, faults: &mut Faults) {
        let args = self.each(Some(list), faults, argument);
        for arg in without_repeats(args, "argument", faults) {
            let is_tensor = match arg.ty {
                ArgType::Unknown => {
                    naming::nearest(&arg.type_text, ["Tensor", "Tensor[]"]).is_some()
                }
                ty => matches!(ty, ArgType::Tensor { .. }),
            };
            if !is_tensor {
                self.attrs.push(arg);
                continue;
            }
            if let Some(attr) = self
                .attrs
                .first()
                .filter(|attr| attr.ty != ArgType::Unknown)
            {
                faults.error(
                    arg.name,
                    format!(
                        "the tensor `{}` must come before the attribute `{}`",
                        arg.name, attr.name
                    ),
                );
            }
            self.partial |= self.attrs.iter().any(|attr| attr.ty == ArgType::Unknown);
            self.inputs.push(arg);
        }
    }

    pub(super) fn args(&self) -> impl Iterator<Item = &Arg<'a>> {
        self.inputs.iter().chain(&self.attrs)
    }
}

pub(super) fn position(args: &[Arg], name: &str) -> Option<usize> {
    args.iter().position(|arg| arg.name() == name)
}

fn without_repeats<'a>(mut args: Vec<Arg<'a>>, what: &str, faults: &mut Faults) -> Vec<Arg<'a>> {
    let mut seen: HashMap<String, Arg> = HashMap::new();
    args.retain(|arg| match seen.insert(naming::plain(arg.name()), *arg) {
        None => true,
        Some(_) if arg.name.is_empty() => true,
        Some(first) => {
            let message = match first.name() == arg.name() {
                true => format!("the {what} `{}` is named twice", arg.name()),
                false => format!(
                    "the {what}s `{}` and `{}` would have the same name in Rust",
                    first.name(),
                    arg.name()
                ),
            };
            faults
                .error(arg.place(), message)
                .against(first.place(), "first here");
            first.name() != arg.name()
        }
    });
    args
}

/// Parses `TYPE name` or `TYPE name = DEFAULT`.
pub(super) fn argument<'a>(text: Text<'a>, faults: &mut Faults) -> Option<Arg<'a>> {
    let (head, default) = text
        .cut("=")
        .map_or((text, None), |(head, default)| (head, Some(default)));
    let (type_text, name) = head.cut_at(
        head.rfind([' ', '\t', '\n', ']', ')'])
            .map_or(0, |at| at + 1),
    );
    if type_text.is_empty() || name.is_empty() {
        faults.error(
            text,
            format!("expected a type and a name, as in `int axis`, and found `{text}`"),
        );
        return None;
    }
    let ty = arg_type(type_text);
    if ty == ArgType::Unknown
        && type_text.contains(char::is_whitespace)
        && arg_type(type_text.word().0) != ty
    {
        faults
            .error(text, format!("`{text}` is more than a type and a name"))
            .help("is a comma or an `=` missing?");
        return None;
    }
    if ty == ArgType::Unknown {
        let known = AttrType::ALL
            .iter()
            .map(|ty| ty.name())
            .chain(["Tensor", "Tensor[]"]);
        faults
            .error(type_text, format!("unknown type `{type_text}`"))
            .suggest(&type_text, known);
    }
    if let (ArgType::Tensor { .. }, Some(default)) = (ty, default) {
        faults
            .error(
                default,
                format!("the tensor `{name}` cannot have a default"),
            )
            .help("list it under `optional`");
    }
    is_name(name, faults).then_some(Arg {
        ty,
        type_text,
        name,
        default,
    })
}

fn arg_type(text: Text) -> ArgType {
    let compact: String = text.split_whitespace().collect();
    let (ty, stored) = match compact.as_str() {
        "Tensor" => return ArgType::Tensor { list: false },
        "Tensor[]" => return ArgType::Tensor { list: true },
        "Scalar" | "Scalar(float)" => (AttrType::Scalar, AttrType::Float),
        "Scalar(double)" => (AttrType::Scalar, AttrType::Double),
        "Scalar(int)" => (AttrType::Scalar, AttrType::Int),
        "Scalar(int64_t)" => (AttrType::Scalar, AttrType::Long),
        "IntArray" => (AttrType::IntArray, AttrType::Longs),
        "long" | "size_t" => (AttrType::Long, AttrType::Long),
        "DataLayout" => (AttrType::Int, AttrType::Int),
        name => match AttrType::ALL.iter().find(|ty| ty.name() == name) {
            Some(&ty) => (ty, ty),
            None => return ArgType::Unknown,
        },
    };
    ArgType::Attr(ty, stored)
}

/// Parses `Tensor`, `Tensor(name)` or `Tensor[](name){size}`.
fn output<'a>(text: Text<'a>, faults: &mut Faults) -> Option<Arg<'a>> {
    let (type_text, rest) = text.cut_at(text.find(['(', '{']).unwrap_or(text.len()));
    let (name, rest) = rest.bracketed(b'(').unwrap_or(rest.cut_at(0));
    // `out@StringTensor` names a C++ type after the name.
    let name = name.cut("@").map_or(name, |(name, _)| name);
    let (size, rest) = rest.bracketed(b'{').unwrap_or(rest.cut_at(0));
    let ty = arg_type(type_text);
    let ArgType::Tensor { list } = ty else {
        faults
            .error(text, format!("`{type_text}` is not the type of an output"))
            .help("write `Tensor(name)` or `Tensor[](name)`");
        return None;
    };
    if !rest.is_empty() {
        let is_output = rest.starts_with("Tensor");
        let severity = if is_output {
            Severity::Error
        } else {
            faults.warning_severity
        };
        faults
            .report(
                severity,
                rest,
                format!("unexpected `{rest}` after an output"),
            )
            .help("outputs are separated by commas");
        if is_output {
            return None;
        }
    }
    if !list && !size.is_empty() {
        faults.error(
            size,
            format!("the output `{name}` has a size but is no list"),
        );
    }
    (name.is_empty() || is_name(name, faults)).then_some(Arg {
        ty,
        type_text,
        name,
        default: None,
    })
}

/// Whether `name` can name an op, argument or kernel. Reports it if not.
pub(super) fn is_name(name: Text, faults: &mut Faults) -> bool {
    let valid = name
        .trim_start_matches('_')
        .starts_with(|c: char| c.is_ascii_alphabetic())
        && name
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    if !valid {
        faults
            .error(name, format!("`{name}` is not a name"))
            .help("use ASCII letters, digits and underscores, starting with a letter");
    }
    valid && fits(name, faults)
}

/// Whether a name is within the limit, and is one word. Reports it if not.
pub(super) fn fits(name: Text, faults: &mut Faults) -> bool {
    if name.len() > MAX_NAME {
        faults.error(
            name,
            format!("this name is longer than the limit of {MAX_NAME} bytes"),
        );
    }
    let is_word = !name.is_empty() && !name.contains(char::is_whitespace);
    if !is_word {
        faults.error(name, format!("expected one name, and found `{name}`"));
    }
    is_word && name.len() <= MAX_NAME
}

/// Parses `name` or `name (saved_name)`.
pub(super) fn two_names<'a>(text: Text<'a>, faults: &mut Faults) -> (Text<'a>, Option<Text<'a>>) {
    let (name, rest) = text.word();
    match rest.bracketed(b'(') {
        _ if rest.is_empty() => (name, None),
        Some((saved, rest)) if rest.is_empty() && !saved.is_empty() => {
            (name, fits(saved, faults).then_some(saved))
        }
        _ => {
            faults.error(
                text,
                format!("expected `name` or `name (saved_name)`, and found `{text}`"),
            );
            (name, None)
        }
    }
}

/// Parses `function(arguments)`.
pub(super) fn call(text: Text<'_>) -> Option<(Text<'_>, Vec<Text<'_>>)> {
    let (function, rest) = text.word();
    let (arguments, _) = rest.bracketed(b'(').filter(|(_, rest)| rest.is_empty())?;
    Some((
        function,
        arguments
            .pieces(b',')
            .into_iter()
            .filter(|piece| !piece.is_empty())
            .collect(),
    ))
}

//! Checks a function's signature against its op's contract, at compile time.

use super::message::{Verdict, count};
use super::{Host, Instance};
use crate::AttrType;
use crate::param_type::{Base, Misfit, ParamType, same_bytes};
use op_spec::contract::{Declared, Encoded, Role, next_declared, next_function};

// The tokens that a verdict can blame. The macros list their spans in this order.
const OP: usize = 0;
const KERNEL_NAME: usize = 1;
const END_OF_PARAMS: usize = 2;
const RETURN_TYPE: usize = 3;
const CONTEXT_TYPE: usize = 4;
/// Each parameter has two: its name, then its type.
const FIRST_PARAM: usize = 5;

/// A function as its macro saw it.
pub struct Request {
    pub host: Host,
    /// The kernel that was asked for, or else the function's name.
    pub name: &'static str,
    pub name_is_explicit: bool,
    /// The name of the first parameter, if that looks like a context.
    pub context_name: &'static str,
    pub param_names: &'static [&'static str],
    pub instances: &'static [Instance],
}

/// The function of a contract that a request means.
const fn select(mut contract: &'static [u8], request: &Request) -> Option<Encoded<'static>> {
    let role = request.host.role();
    let is_kernel = matches!(role, Role::Kernel);
    let mut first = None;
    while let Some(function) = next_function(&mut contract) {
        if function.is(role) || is_kernel && function.is(Role::Uncheckable) {
            if !is_kernel || same_bytes(function.name, request.name.as_bytes()) {
                return Some(function);
            }
            if first.is_none() && !request.name_is_explicit {
                first = Some(function);
            }
        }
    }
    first
}

/// The name under which a function registers.
pub(super) const fn selected_name(contract: &'static [u8], request: &Request) -> &'static [u8] {
    match select(contract, request) {
        Some(function) => function.name,
        None => &[],
    }
}

pub const fn check(contract: &'static [u8], request: &Request) -> Verdict {
    let Some(op) = next_function(&mut { contract }) else {
        return Verdict::PASSED;
    };
    let Some(function) = select(contract, request) else {
        return not_declared(contract, op.name, request);
    };
    if function.is(Role::Uncheckable) {
        let unknown = match next_declared(&mut { function.params }) {
            Some(param) => param.name,
            None => &[],
        };
        let template = "no function can be the kernel `{}`: its `param` names `{}`, which is no argument of the op `{}`";
        return Verdict::blaming(OP).say(template, &[function.name, unknown, op.name]);
    }
    let tensor = if matches!(request.host, Host::Shapes) {
        "TensorMeta"
    } else {
        "Tensor"
    };
    let checker = Checker {
        request,
        function,
        op,
        tensor,
    };
    let mut verdict = checker.params();
    if verdict.is_none() {
        verdict = checker.outputs();
    }
    match verdict {
        Some(verdict) => verdict.signature(&function, tensor),
        None => Verdict::PASSED,
    }
}

const fn not_declared(mut contract: &[u8], op: &[u8], request: &Request) -> Verdict {
    if matches!(request.host, Host::Shapes) {
        return Verdict::blaming(OP).say("the op `{}` declares no `infer_meta`", &[op]);
    }
    if matches!(request.host, Host::Gradient) {
        return Verdict::blaming(OP).say("the op `{}` has its gradient from the YAML", &[op]);
    }
    let mut verdict = Verdict::blaming(KERNEL_NAME).say(
        "the op `{}` has no kernel `{}`; it declares",
        &[op, request.name.as_bytes()],
    );
    let mut any = false;
    while let Some(function) = next_function(&mut contract) {
        if function.is(Role::Kernel) {
            verdict = verdict.say(if any { ", `{}`" } else { " `{}`" }, &[function.name]);
            any = true;
        }
    }
    if any {
        verdict
    } else {
        Verdict::blaming(OP).say("the op `{}` declares no `kernel`", &[op])
    }
}

struct Checker<'a> {
    request: &'a Request,
    function: Encoded<'static>,
    op: Encoded<'static>,
    tensor: &'static str,
}

impl Checker<'_> {
    const fn params(&self) -> Option<Verdict> {
        if let [
            Instance {
                context_fits: false,
                ..
            },
            ..,
        ] = self.request.instances
        {
            return Some(self.no_context());
        }
        let names = self.request.param_names;
        let (mut declared, mut index) = (self.function.params, 0);
        while let Some(param) = next_declared(&mut declared) {
            if index == names.len() && param.omittable {
                continue;
            }
            if index == names.len() {
                return Some(self.missing(END_OF_PARAMS, &param).say(" at the end", &[]));
            }
            // A constant in `infer_meta.param` has no name.
            if !same_bytes(param.name, names[index].as_bytes()) && !param.name.is_empty() {
                return Some(self.misnamed(index, Some(&param)));
            }
            let mut instances = self.request.instances;
            while let [instance, rest @ ..] = instances {
                if let Some(misfit) = instance.params[index].misfit(&param, false) {
                    let verdict = Verdict::blaming(FIRST_PARAM + 2 * index + 1);
                    return Some(explain(
                        verdict,
                        misfit,
                        &instance.params[index],
                        &param,
                        false,
                        self.tensor,
                    ));
                }
                instances = rest;
            }
            index += 1;
        }
        if index < names.len() {
            Some(self.misnamed(index, None))
        } else {
            None
        }
    }

    const fn no_context(&self) -> Verdict {
        let (verdict, name) = (
            Verdict::blaming(CONTEXT_TYPE),
            self.request.context_name.as_bytes(),
        );
        match find(self.function.params, name) {
        Some(param) => {
            let verdict = verdict.say("`{}` must be `", &[name]).ty(&param, false, self.tensor);
            verdict.say(if param.in_place { "`, or `InPlace<_>` to overwrite it" } else { "`" }, &[])
        }
        None => verdict.say("`{}` comes before the op's arguments, so it must be a reference to the `Context` of the backend or target", &[name]),
    }
    }

    const fn missing(&self, at: usize, param: &Declared<&[u8]>) -> Verdict {
        Verdict::blaming(at)
            .say("the parameter `{}: ", &[param.name])
            .ty(param, false, self.tensor)
            .say("` is missing", &[])
    }

    /// Says why the parameter at `index` is not `expected`.
    const fn misnamed(&self, index: usize, expected: Option<&Declared<&[u8]>>) -> Verdict {
        let (at, name) = (
            FIRST_PARAM + 2 * index,
            self.request.param_names[index].as_bytes(),
        );
        let verdict = Verdict::blaming(at);
        let is_declared = find(self.function.params, name).is_some();
        match expected {
            Some(expected) if is_declared && self.is_written(expected.name) => verdict.say(
                "`{}` is out of order: `{}` comes here",
                &[name, expected.name],
            ),
            Some(expected) if is_declared => {
                self.missing(at, expected).say(" before `{}`", &[name])
            }
            _ if !is_declared && find(self.op.params, name).is_some() => verdict.say(
                "`{}` is an argument of the op, but the `param` of `{}` leaves it out",
                &[name, self.function.name],
            ),
            Some(expected) if !self.is_written(expected.name) => verdict.say(
                "the op `{}` has no argument `{}`; it declares `{}` here",
                &[self.op.name, name, expected.name],
            ),
            _ => verdict.say("the op `{}` has no argument `{}`", &[self.op.name, name]),
        }
    }

    const fn is_written(&self, name: &[u8]) -> bool {
        let mut names = self.request.param_names;
        while let [first, rest @ ..] = names {
            if same_bytes(first.as_bytes(), name) {
                return true;
            }
            names = rest;
        }
        false
    }

    const fn outputs(&self) -> Option<Verdict> {
        let mut instances = self.request.instances;
        while let [instance, rest @ ..] = instances {
            let (mut declared, mut given) = (self.function.outputs, instance.outputs);
            if let [
                ParamType {
                    base: Base::Unsupported,
                    ..
                },
            ] = given
            {
                let template = "this is not a type of output: return the backend's tensors, alone or in a tuple, or a `Result` of that";
                return Some(Verdict::blaming(RETURN_TYPE).say(template, &[]));
            }
            while let Some(output) = next_declared(&mut declared) {
                let [ty, others @ ..] = given else {
                    if output.optional {
                        continue;
                    }
                    return Some(Verdict::blaming(RETURN_TYPE).say(
                        "the output `{}` is missing from the return type",
                        &[output.name],
                    ));
                };
                if let Some(misfit) = ty.misfit(&output, true) {
                    return Some(explain(
                        Verdict::blaming(RETURN_TYPE).say("the output ", &[]),
                        misfit,
                        ty,
                        &output,
                        true,
                        self.tensor,
                    ));
                }
                given = others;
            }
            if !given.is_empty() {
                let verdict = Verdict::blaming(RETURN_TYPE)
                    .say("this returns ", &[])
                    .number(instance.outputs.len());
                return Some(
                    verdict
                        .say(" outputs, but `{}` has ", &[self.function.name])
                        .number(count(self.function.outputs)),
                );
            }
            instances = rest;
        }
        None
    }
}

const fn find<'a>(mut list: &'a [u8], name: &[u8]) -> Option<Declared<&'a [u8]>> {
    while let Some(declared) = next_declared(&mut list) {
        if same_bytes(declared.name, name) {
            return Some(declared);
        }
    }
    None
}

const fn explain(
    verdict: Verdict,
    misfit: Misfit,
    given: &ParamType,
    declared: &Declared<&[u8]>,
    is_output: bool,
    tensor: &str,
) -> Verdict {
    let template = match misfit {
        Misfit::NotInPlace => {
            return verdict.say(
                "`{}` cannot be `InPlace`, because the op does not list it under `inplace`",
                &[declared.name],
            );
        }
        Misfit::Kind(wanted, found) => {
            let parts = [
                declared.name,
                wanted.name().as_bytes(),
                found.name().as_bytes(),
            ];
            return verdict.say(
                "`{}` is a {} tensor in this kernel, but this type is a {} one",
                &parts,
            );
        }
        Misfit::Type => "`{}` must be `",
        Misfit::MayBeAbsent => "`{}` may be absent, so it must be `",
        Misfit::NeverAbsent => "`{}` is not optional, so it must be `",
    };
    let verdict = verdict
        .say(template, &[declared.name])
        .ty(declared, is_output, tensor)
        .say("`", &[]);
    match (given.base, declared.attr) {
        (Base::Unsupported, None) if tensor.len() == "Tensor".len() => {
            verdict.say(", where `Tensor` is the backend's tensor or a type that implements `op_registry::Tensor` for it", &[])
        }
        _ => verdict,
    }
}

/// Checks a field of a `#[derive(Op)]` struct against an attribute. That macro has the schema, so it
/// words the message itself.
pub const fn check_field(
    field: ParamType,
    ty: usize,
    optional: bool,
    choices: &str,
    message: &str,
) -> Verdict {
    let (name, choices, attr) = (&[] as &[u8], choices.as_bytes(), Some(AttrType::ALL[ty]));
    let declared = Declared {
        name,
        choices,
        attr,
        kind: None,
        list: false,
        optional,
        in_place: false,
        omittable: false,
    };
    match field.misfit(&declared, false) {
        Some(_) => Verdict::blaming(0).say("{}", &[message.as_bytes()]),
        None => Verdict::PASSED,
    }
}

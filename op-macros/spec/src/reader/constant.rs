//! Evaluates the C++ constants that defaults are written in.

use super::limits::MAX_NESTING;
use crate::{DataType, Place};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Constant {
    Bool(bool),
    Int(i128),
    /// A `float`. It stays apart from `double`, because `1.0f/3` is computed in its precision.
    Float(f32),
    Double(f64),
    Str(String),
    List(Vec<Constant>),
    DataType(Option<DataType>),
    Place(Place),
    /// `paddle::none`
    Nothing,
}

pub(super) enum Unreadable {
    /// A C++ function or qualified name whose value only Paddle's source knows.
    Foreign(String),
    Invalid(String),
}

type Outcome<T = Constant> = Result<T, Unreadable>;

fn invalid<T>(why: impl Into<String>) -> Outcome<T> {
    Err(Unreadable::Invalid(why.into()))
}

pub(super) fn evaluate(text: &str) -> Outcome {
    let mut parser = Parser {
        rest: text,
        depth: 0,
    };
    let value = parser.expression(0)?;
    match parser.rest.trim() {
        "" => Ok(value),
        rest => invalid(format!(
            "unexpected `{}`",
            rest.chars().take(20).collect::<String>()
        )),
    }
}

/// Binary operators, loosest first.
const OPERATORS: [&[&str]; 3] = [&["<<", ">>"], &["+", "-"], &["*", "/"]];

struct Parser<'a> {
    rest: &'a str,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn eat(&mut self, token: &str) -> bool {
        let after = self.rest.trim_start().strip_prefix(token);
        self.rest = after.unwrap_or(self.rest);
        after.is_some()
    }

    fn take(&mut self, length: usize) -> &'a str {
        let (token, rest) = self.rest.split_at(length);
        self.rest = rest;
        token
    }

    fn expression(&mut self, level: usize) -> Outcome {
        let Some(operators) = OPERATORS.get(level) else {
            return self.operand();
        };
        let mut left = self.expression(level + 1)?;
        while let Some(operator) = operators.iter().find(|operator| self.eat(operator)) {
            left = apply(operator, left, self.expression(level + 1)?)?;
        }
        Ok(left)
    }

    fn operand(&mut self) -> Outcome {
        if self.depth == MAX_NESTING {
            return invalid(format!(
                "it is nested deeper than the limit of {MAX_NESTING}"
            ));
        }
        self.depth += 1;
        self.rest = self.rest.trim_start();
        let value = match self.rest.chars().next() {
            _ if self.eat("-") => apply("*", Constant::Int(-1), self.operand()?),
            _ if self.eat("+") => self.operand(),
            _ if self.eat("{") => self.list("}").map(Constant::List),
            _ if self.eat("(") => only(self.list(")")?),
            _ if self.eat("\"") => self.string(),
            Some('0'..='9' | '.') => self.number(),
            Some(first) if first.is_alphabetic() || first == '_' => self.named(),
            Some(other) => invalid(format!("unexpected `{other}`")),
            None => invalid("a value is missing"),
        };
        self.depth -= 1;
        value
    }

    fn list(&mut self, close: &str) -> Outcome<Vec<Constant>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            items.push(self.expression(0)?);
            if !self.eat(",") && !self.rest.trim_start().starts_with(close) {
                return invalid(format!("expected `,` or `{close}`"));
            }
        }
        Ok(items)
    }

    fn string(&mut self) -> Outcome {
        let mut text = String::new();
        let mut chars = self.rest.chars();
        loop {
            text.push(match chars.next() {
                Some('"') => break,
                Some('\\') => match chars.next() {
                    Some('n') => '\n',
                    Some('t') => '\t',
                    Some('r') => '\r',
                    Some(same @ ('\\' | '"' | '\'')) => same,
                    _ => return invalid("it has an unknown escape"),
                },
                Some(other) => other,
                None => return invalid("the string is not closed"),
            });
        }
        self.rest = chars.as_str();
        Ok(Constant::Str(text))
    }

    fn number(&mut self) -> Outcome {
        let bytes = self.rest.as_bytes();
        let is_hex = self.rest.starts_with("0x");
        let belongs = |at: &usize| match bytes[*at] {
            b'+' | b'-' => !is_hex && bytes[at - 1].eq_ignore_ascii_case(&b'e'),
            byte => byte.is_ascii_alphanumeric() || byte == b'.',
        };
        let token = self.take((0..bytes.len()).take_while(belongs).count());
        let whole = token.trim_end_matches(['l', 'L', 'u', 'U']);
        let value = if let Some(digits) = whole.strip_prefix("0x") {
            i128::from_str_radix(digits, 16).ok().map(Constant::Int)
        } else if let Some(digits) = token.strip_suffix(['f', 'F']) {
            digits
                .parse()
                .ok()
                .filter(|value: &f32| value.is_finite())
                .map(Constant::Float)
        } else if let Ok(value) = whole.parse() {
            let is_octal = whole.len() > 1 && whole.starts_with('0');
            if is_octal {
                i128::from_str_radix(whole, 8).ok()
            } else {
                Some(value)
            }
            .map(Constant::Int)
        } else {
            token
                .parse()
                .ok()
                .filter(|value: &f64| value.is_finite())
                .map(Constant::Double)
        };
        value.map_or_else(
            || invalid(format!("`{token}` is not a number in range")),
            Ok,
        )
    }

    /// A name with its namespaces and template arguments, and a call of it.
    fn named(&mut self) -> Outcome {
        let mut angle = 0;
        let end = self.rest.char_indices().find(|&(at, c)| match c {
            '<' if !self.rest[at..].starts_with("<<") => {
                angle += 1;
                false
            }
            '>' if angle > 0 => {
                angle -= 1;
                false
            }
            _ => angle == 0 && !c.is_alphanumeric() && !"_:".contains(c),
        });
        let path = self.take(end.map_or(self.rest.len(), |(at, _)| at));
        let arguments = match () {
            _ if self.eat("(") => Some(self.list(")")?),
            _ if self.eat("{") => Some(vec![Constant::List(self.list("}")?)]),
            _ => None,
        };
        resolve(path, arguments)
    }
}

fn only(mut items: Vec<Constant>) -> Outcome {
    items
        .pop()
        .filter(|_| items.is_empty())
        .map_or_else(|| invalid("expected one value in parentheses"), Ok)
}

fn resolve(path: &str, arguments: Option<Vec<Constant>>) -> Outcome {
    let namespaces = [
        "paddle::",
        "phi::",
        "experimental::",
        "backends::",
        "gpu::",
        "platform::",
        "std::",
    ];
    let name = namespaces.iter().fold(path, |name, namespace| {
        name.strip_prefix(namespace).unwrap_or(name)
    });
    if let Some(dtype) = name.strip_prefix("DataType::") {
        return match dtype {
            "UNDEFINED" => Ok(Constant::DataType(None)),
            _ => dtype
                .parse()
                .map(Some)
                .map(Constant::DataType)
                .or_else(|error| invalid(format!("{error}"))),
        };
    }
    Ok(match (name, arguments) {
        ("true" | "True" | "TRUE", None) => Constant::Bool(true),
        ("false" | "False" | "FALSE", None) => Constant::Bool(false),
        ("none", None) if name != path => Constant::Nothing,
        ("INT_MAX" | "INT32_MAX" | "numeric_limits<int>::max", _) => Constant::Int(i32::MAX.into()),
        ("INT_MIN" | "INT32_MIN" | "numeric_limits<int>::min", _) => Constant::Int(i32::MIN.into()),
        ("INT64_MAX" | "numeric_limits<int64_t>::max", _) => Constant::Int(i64::MAX.into()),
        ("INT64_MIN" | "numeric_limits<int64_t>::min", _) => Constant::Int(i64::MIN.into()),
        ("FLT_MAX" | "numeric_limits<float>::max", _) => Constant::Float(f32::MAX),
        ("DBL_MAX" | "numeric_limits<double>::max", _) => Constant::Double(f64::MAX),
        ("INFINITY" | "numeric_limits<float>::infinity", _) => Constant::Float(f32::INFINITY),
        ("GetDefaultConvWorkspaceSizeLimitMB", Some(_)) => Constant::Int(512),
        ("CPUPlace", Some(_)) => Constant::Place(Place::CPU),
        ("GPUPlace", Some(_)) => Constant::Place(Place::GPU),
        ("string", Some(arguments)) if arguments.is_empty() => Constant::Str(String::new()),
        ("string", Some(arguments)) => match only(arguments)? {
            Constant::List(items) => only(items)?,
            text => text,
        },
        (_, Some(arguments)) if name.starts_with("vector<") && arguments.is_empty() => {
            Constant::List(arguments)
        }
        (_, Some(arguments)) if name.starts_with("vector<") || name.starts_with("static_cast<") => {
            only(arguments)?
        }
        (_, None) if !path.contains("::") => return invalid(format!("`{path}` is not a constant")),
        _ => return Err(Unreadable::Foreign(path.to_owned())),
    })
}

fn apply(operator: &str, left: Constant, right: Constant) -> Outcome {
    if let (&Constant::Int(a), &Constant::Int(b)) = (&left, &right) {
        let bits = u32::try_from(b).ok().filter(|bits| *bits < 64);
        let result = match operator {
            "+" => a.checked_add(b),
            "-" => a.checked_sub(b),
            "*" => a.checked_mul(b),
            "/" => a.checked_div(b),
            "<<" => bits.and_then(|bits| a.checked_mul(1 << bits)),
            _ => bits.map(|bits| a >> bits),
        };
        return result
            .map(Constant::Int)
            .map_or_else(|| invalid(format!("`{a} {operator} {b}` has no value")), Ok);
    }
    let result = match (operator, left.as_f64().zip(right.as_f64())) {
        ("+", Some((a, b))) => a + b,
        ("-", Some((a, b))) => a - b,
        ("*", Some((a, b))) => a * b,
        ("/", Some((a, b))) if b != 0.0 => a / b,
        _ => return invalid(format!("`{operator}` does not apply to these values")),
    };
    let is_double = matches!(left, Constant::Double(_)) || matches!(right, Constant::Double(_));
    Ok(if is_double {
        Constant::Double(result)
    } else {
        Constant::Float(result as f32)
    })
}

impl Constant {
    pub(super) fn as_f64(&self) -> Option<f64> {
        match *self {
            Self::Int(value) => Some(value as f64),
            Self::Float(value) => Some(value.into()),
            Self::Double(value) => Some(value),
            _ => None,
        }
    }
}

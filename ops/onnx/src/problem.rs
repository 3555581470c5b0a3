//! Why a model cannot be converted.

use op_model::rewrite::RewriteError;
use std::{collections::HashMap, fmt};

/// One thing that stands in the way, before it is known where.
#[derive(Clone, Debug)]
pub(crate) struct Cause {
    pub(crate) text: String,
    /// The opset from which it is no obstacle.
    pub(crate) opset: Option<u32>,
    source: Option<op_registry::Error>,
}

impl Cause {
    pub(crate) fn needs_opset(since: u32, what: &str) -> Self {
        Self {
            text: format!("ONNX's {what} needs opset {since}"),
            opset: Some(since),
            source: None,
        }
    }

    /// The place names the op already.
    pub(crate) fn of_rule(error: op_registry::Error) -> Self {
        let text = error.reason().to_string();
        Self {
            text,
            opset: None,
            source: Some(error),
        }
    }
}

impl<T: Into<String>> From<T> for Cause {
    fn from(text: T) -> Self {
        Self {
            text: text.into(),
            opset: None,
            source: None,
        }
    }
}

/// A cause, and the op or input that has it.
#[derive(Clone, Debug)]
pub(crate) struct Problem {
    /// What the places of equal problems have in common: the op's name.
    pub(crate) subject: String,
    pub(crate) place: String,
    pub(crate) cause: Cause,
}

/// All that keeps a model from being converted.
///
/// It prints a line for each kind of problem, with the first place that has it.
#[derive(Clone, Debug)]
pub struct Unsupported {
    problems: Vec<Problem>,
    rewrite: Option<Box<RewriteError>>,
}

impl Unsupported {
    pub(crate) fn check(problems: Vec<Problem>) -> Result<(), Self> {
        match problems.is_empty() {
            true => Ok(()),
            false => Err(Self {
                problems,
                rewrite: None,
            }),
        }
    }

    /// The opset that removes every problem that an opset can.
    pub(crate) fn highest_opset(&self) -> Option<u32> {
        self.problems.iter().filter_map(|p| p.cause.opset).max()
    }
}

impl fmt::Display for Unsupported {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut counts: HashMap<_, usize> = HashMap::new();
        for problem in &self.problems {
            *counts
                .entry((&problem.subject, &problem.cause.text))
                .or_default() += 1;
        }
        f.write_str("the model cannot be converted to ONNX:")?;
        self.rewrite
            .iter()
            .try_for_each(|error| write!(f, "\n  {error}"))?;
        for problem in &self.problems {
            let Some(count) = counts.remove(&(&problem.subject, &problem.cause.text)) else {
                continue;
            };
            write!(f, "\n  {}", problem.place)?;
            if count > 1 {
                write!(f, " and {} more", count - 1)?;
            }
            write!(f, ": {}", problem.cause.text)?;
        }
        match self.highest_opset() {
            Some(opset) => write!(f, "\npass `--opset {opset}` or higher, or no `--opset`"),
            None => Ok(()),
        }
    }
}

impl From<RewriteError> for Unsupported {
    fn from(error: RewriteError) -> Self {
        Self {
            problems: Vec::new(),
            rewrite: Some(error.into()),
        }
    }
}

/// The source is the first error that a pass or a rule has returned.
impl std::error::Error for Unsupported {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        let of_rule = || {
            self.problems
                .iter()
                .find_map(|problem| Some(problem.cause.source.as_ref()? as _))
        };
        self.rewrite
            .as_deref()
            .map(|error| error as _)
            .or_else(of_rule)
    }
}

/// What to do about a value that the converter needs and only a run would tell.
pub(crate) const FIX_SHAPES: &str = "fix the inputs' shapes with `--input-shape NAME=1,3,224,224`";

/// Leaves a rule with the reason why it cannot lower its op.
macro_rules! refuse {
    ($($text:tt)*) => {
        return Err(op_registry::Error::other(format!($($text)*)))
    };
}
pub(crate) use refuse;

//! `opreg list`

use crate::{json::plain, output::stdout, spec::Spec};
use op_registry::Schema;
use op_registry::spec::{Attr, Slot};
use serde_json::{Map, Value, json};
use std::io::Write;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  opreg list --json --spec yaml/ops.yaml")]
pub(crate) struct Args {
    /// Print a line of JSON per op, with its slots and attributes as they are saved
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(args: Args, spec: &Spec) -> anyhow::Result<()> {
    for op in spec.registry()?.ops() {
        let Schema {
            name, saved, doc, ..
        } = op.schema();
        let line = if args.json {
            saved_form(op.schema()).to_string()
        } else {
            let names = if name == saved {
                saved.clone()
            } else {
                format!("{saved} ({name})")
            };
            format!("{names:<44} {}", doc.lines().next().unwrap_or_default())
        };
        writeln!(stdout(), "{}", line.trim_end())?;
    }
    Ok(())
}

/// An op as Paddle describes its saved form.
pub(crate) fn saved_form(schema: &Schema) -> Value {
    let extras = schema.extra_attrs.iter().map(|attr| {
        (
            &attr.saved,
            attr.default.as_ref().map_or(Value::Null, plain),
        )
    });
    let is_listed = |slot: &&Slot| {
        !schema
            .attrs
            .iter()
            .any(|attr| attr.slots_unlisted && attr.name == slot.name)
    };
    let mut form = json!({
        "op": schema.saved,
        // Paddle gives a gradient op no saved form of its own.
        "from_yaml": !schema.approximate && schema.forward.is_none(),
        "version": if schema.checkpoints_overlooked { 0 } else { schema.version() },
        "inputs": Value::from_iter(schema.saved_inputs().iter().filter(is_listed).map(slot)),
        "outputs": Value::from_iter(schema.outputs.iter().map(slot)),
        "attrs": Value::from_iter(schema.attrs.iter().map(attr)),
        "extra_attrs": Value::from_iter(extras),
    });
    // Paddle has no such keys, so they appear only where the YAML uses them.
    if let names @ [_, ..] = &harmless(schema)[..] {
        form["harmless"] = json!(names);
    }
    let limits = only(schema);
    if !limits.is_empty() {
        form["only"] = limits.into();
    }
    form
}

fn harmless(schema: &Schema) -> Vec<&str> {
    let inputs = schema.inputs.iter().filter(|slot| slot.harmless);
    let attrs = schema.all_attrs().filter(|attr| attr.harmless);
    let names = inputs.map(|slot| &*slot.saved);
    names.chain(attrs.map(|attr| &*attr.saved)).collect()
}

/// The supported values of each limited argument; none for one that must be empty or absent.
fn only(schema: &Schema) -> Map<String, Value> {
    let inputs = schema.inputs.iter().filter(|slot| slot.only_empty);
    let attrs = schema.all_attrs().filter_map(|attr| {
        let values = attr.only.as_ref()?.iter().map(plain);
        Some((attr.saved.clone(), values.collect()))
    });
    inputs
        .map(|slot| (slot.saved.clone(), json!([])))
        .chain(attrs)
        .collect()
}

fn slot(slot: &Slot) -> Value {
    let flags = [
        ("duplicable", slot.list),
        ("dispensable", slot.optional),
        ("intermediate", slot.intermediate),
        ("extra", slot.extra),
    ];
    let set = flags
        .into_iter()
        .filter(|(_, is_set)| *is_set)
        .map(|(flag, _)| (flag, json!(true)));
    [("name", json!(slot.saved))]
        .into_iter()
        .chain(set)
        .collect()
}

fn attr(attr: &Attr) -> Value {
    let mut fields = Map::from_iter([
        ("name".into(), json!(attr.saved)),
        ("type".into(), json!(attr.stored.stored_name())),
    ]);
    fields.extend(
        attr.default
            .as_ref()
            .map(|default| ("default".into(), plain(default))),
    );
    fields.extend(
        attr.support_tensor
            .then(|| ("support_tensor".into(), json!(true))),
    );
    fields.into()
}

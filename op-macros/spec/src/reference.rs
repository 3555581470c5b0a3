//! Describes an op in Markdown, for `opreg doc` and for rustdoc.

use crate::{Attr, Schema, Slot};
use std::fmt::{Result, Write};

/// All facts about an op as Markdown, with no heading. Text from YAML stays text.
pub fn markdown(schema: &Schema) -> String {
    describe(schema, text)
}

/// The same for a terminal, where nothing needs escaping.
pub fn plain_text(schema: &Schema) -> String {
    describe(schema, |source| source.trim().replace(is_blanked, " "))
}

fn describe(schema: &Schema, text: fn(&str) -> String) -> String {
    let mut out = String::new();
    // Writing to a string cannot fail.
    let _ = write_op(&mut out, schema, text);
    out
}

/// An attribute's type, default and choices, as Markdown on one line.
pub fn attr_summary(attr: &Attr) -> String {
    let mut text = code(attr.ty.name());
    match default_text(attr) {
        Some(default) => text += &format!(", by default {}", code(&default)),
        None if attr.optional => text += ", optional",
        None => {}
    }
    if let Some(choices) = &attr.choices {
        text += &format!(", one of {}", codes(&choices.values));
    }
    let slots: Vec<_> = attr.tensor.iter().chain(&attr.tensor_list).collect();
    if !slots.is_empty() {
        text += &format!(", or from the input {}", codes(slots));
    }
    if attr.support_tensor {
        text += ", or from a variable";
    }
    if attr.omittable {
        text += ", omittable";
    }
    match attr.only.as_deref() {
        Some([]) => text + ", supported only if absent",
        Some(values) => {
            let values = values.iter().map(|value| attr.text_of(value));
            text + ", supported only as " + &codes(values)
        }
        None if attr.harmless => text + ", harmless",
        None => text,
    }
}

/// An attribute's default as a person would write it: a dtype has its name.
pub fn default_text(attr: &Attr) -> Option<String> {
    Some(attr.text_of(attr.default.as_ref()?))
}

fn write_op(out: &mut String, schema: &Schema, text: fn(&str) -> String) -> Result {
    for paragraph in schema
        .doc
        .split("\n\n")
        .filter(|paragraph| !paragraph.trim().is_empty())
    {
        writeln!(out, "{}\n", text(paragraph))?;
    }
    write!(
        out,
        "The op {}, saved as {}",
        code(&schema.name),
        code(&schema.saved)
    )?;
    writeln!(out, " at version {}.\n", schema.version())?;
    let mut item = |what: &str, name: &str, saved: &str, rest: &str| {
        let saved = if saved == name {
            String::new()
        } else {
            format!(" (saved as {})", code(saved))
        };
        writeln!(out, "- {what} {}{saved}: {rest}", code(name))
    };
    for slot in &schema.inputs {
        item(
            "Input",
            &slot.name,
            &slot.saved,
            &slot_summary(slot, schema),
        )?;
    }
    for (what, attrs) in [
        ("Attribute", &schema.attrs),
        ("Extra attribute", &schema.extra_attrs),
    ] {
        attrs
            .iter()
            .try_for_each(|attr| item(what, &attr.name, &attr.saved, &attr_summary(attr)))?;
    }
    for slot in &schema.outputs {
        item(
            "Output",
            &slot.name,
            &slot.saved,
            &slot_summary(slot, schema),
        )?;
    }
    if let names @ [_, ..] = &schema.traits.names()[..] {
        writeln!(out, "- Traits {}", codes(names))?;
    }
    for kernel in &schema.kernels {
        let inputs =
            kernel
                .inputs
                .iter()
                .enumerate()
                .map(|(at, &index)| match kernel.input_kinds.get(at) {
                    Some(kind) => format!("{kind} {}", schema.inputs[index].name),
                    None => schema.inputs[index].name.clone(),
                });
        let params: Vec<_> = inputs
            .chain(
                kernel
                    .attrs
                    .iter()
                    .map(|&index| schema.attrs[index].name.clone()),
            )
            .collect();
        let conditions = kernel.when.iter().filter_map(|(index, value)| {
            Some(format!(
                "{} = {value}",
                schema.all_attrs().nth(*index)?.name
            ))
        });
        let when = if kernel.when.is_empty() { "" } else { " when " };
        writeln!(
            out,
            "- Kernel {}{when}{}",
            code(&format!("{}({})", kernel.name, params.join(", "))),
            codes(conditions)
        )?;
    }
    if schema.manual_mapping {
        writeln!(out, "- Its argument map is written by hand")?;
    }
    let links = [
        (
            "Shape function",
            schema
                .infer_meta
                .as_ref()
                .map(|infer_meta| &infer_meta.func),
        ),
        (
            "Gradient op",
            schema.gradient.as_ref().map(|gradient| &gradient.op),
        ),
        ("Gradient of", schema.forward.as_ref()),
    ];
    for (what, name) in links {
        name.iter()
            .try_for_each(|name| writeln!(out, "- {what} {}", code(name)))?;
    }
    for (index, checkpoint) in schema.checkpoints.iter().enumerate() {
        let opset = checkpoint
            .opset
            .map_or_else(String::new, |opset| format!(" (opset {opset})"));
        let changes = checkpoint
            .changes
            .iter()
            .map(|change| match &change.default {
                Some(default) => format!("{} {} = {default}", change.action.name(), change.name),
                None => format!("{} {}", change.action.name(), change.name),
            });
        writeln!(
            out,
            "- Version {}{opset}: {} {}",
            index + 1,
            text(&checkpoint.note),
            codes(changes)
        )?;
    }
    Ok(())
}

fn slot_summary(slot: &Slot, schema: &Schema) -> String {
    let mut text = String::from(if slot.list { "tensors" } else { "tensor" });
    for (is, word) in [
        (slot.optional, ", optional"),
        (slot.intermediate, ", intermediate"),
        (slot.extra, ", extra"),
        (slot.harmless, ", harmless"),
        (slot.only_empty, ", supported only if empty"),
    ] {
        text += if is { word } else { "" };
    }
    text + &slot.in_place_of.map_or_else(String::new, |input| {
        format!(", in place of {}", code(&schema.inputs[input].name))
    })
}

fn codes(items: impl IntoIterator<Item: AsRef<str>>) -> String {
    items
        .into_iter()
        .map(|item| code(item.as_ref()))
        .collect::<Vec<_>>()
        .join(", ")
}

/// Line breaks would end a span, and rustc refuses characters that change the text's direction.
fn is_blanked(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Any text as a code span.
pub fn code(text: &str) -> String {
    if !text.is_empty()
        && text
            .bytes()
            .all(|byte| matches!(byte, b' '..=b'_' | b'a'..=b'~'))
    {
        return ["`", text, "`"].concat();
    }
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run + 1);
    let pad = if longest_run > 0 || text.is_empty() {
        " "
    } else {
        ""
    };
    format!("{fence}{pad}{}{pad}{fence}", text.replace(is_blanked, " "))
}

/// Any text as one line of Markdown that makes no HTML, link, heading or code block. Only a word in
/// backticks is kept as code.
pub fn text(source: &str) -> String {
    let line = source.replace(is_blanked, " ");
    let mut rest = line.trim();
    let mut out = String::new();
    while let Some(c) = rest.chars().next() {
        rest = &rest[c.len_utf8()..];
        let span = (c == '`' && !out.ends_with('`'))
            .then(|| rest.split_once('`'))
            .flatten();
        if let Some((inner, after)) =
            span.filter(|(inner, after)| !inner.trim().is_empty() && !after.starts_with('`'))
        {
            out += &code(inner);
            rest = after;
            continue;
        }
        let starts_block =
            out.bytes().all(|byte| byte.is_ascii_digit()) && c.is_ascii_punctuation();
        let starts_link = c == ':' && rest.starts_with("//") || c == '.' && out.ends_with("www");
        if starts_block || starts_link || "\\`*_[]<>&|~#$@".contains(c) {
            out.push('\\');
        }
        out.push(c);
    }
    out
}

//! The Rust names of ops, arguments and choices.

const KEYWORDS: &[&str] = &[
    "abstract", "as", "async", "await", "become", "box", "break", "const", "continue", "do", "dyn",
    "else", "enum", "extern", "false", "final", "fn", "for", "gen", "if", "impl", "in", "let",
    "loop", "macro", "match", "mod", "move", "mut", "override", "priv", "pub", "ref", "return",
    "static", "struct", "trait", "true", "try", "type", "typeof", "unsafe", "unsized", "use",
    "virtual", "where", "while", "yield",
];

/// Keywords with no raw form, and names that generated code or a kernel's context has.
const TAKEN: &[&str] = &["crate", "self", "super", "view", "build", "ctx"];

/// The form in which two spellings of an argument's name are compared: lower case, with no
/// underscores at either end or in a row.
pub fn plain(name: &str) -> String {
    let name = name.strip_prefix("r#").unwrap_or(name);
    let words = name
        .split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("_").to_ascii_lowercase()
}

/// The identifier of an argument, as an accessor or a parameter: `type` is `r#type`.
pub fn identifier(name: &str) -> String {
    match plain(name) {
        name if KEYWORDS.contains(&name.as_str()) => format!("r#{name}"),
        name if TAKEN.contains(&name.as_str()) => name + "_",
        name if name.starts_with(|c: char| c.is_ascii_alphabetic()) => name,
        name => format!("_{name}_"),
    }
}

/// The name of a struct or enum: `conv2d_grad` is `Conv2dGrad`, and `ReduceMean` stays.
pub fn type_name(name: &str) -> String {
    let mut result = String::new();
    for word in name.split(|c: char| !c.is_alphanumeric()) {
        let mut letters = word.chars();
        result.extend(letters.next().map(|first| first.to_ascii_uppercase()));
        result.extend(letters);
    }
    match result.chars().next() {
        _ if result == "Self" => result + "_",
        None => "Empty".into(),
        Some(first) if first.is_numeric() => format!("_{result}"),
        Some(_) => result,
    }
}

/// The variant for one value of a choice: `SAME_UPPER` is `SameUpper`, and `AnyLayout` stays.
pub fn variant_name(value: &str) -> String {
    let ascii = value.chars().map(|c| match c.is_ascii() {
        true => c.to_string(),
        false => format!("_u{:x}_", u32::from(c)),
    });
    let ascii: String = ascii.collect();
    match ascii.contains(|c: char| c.is_ascii_lowercase()) {
        true => type_name(&ascii),
        false => type_name(&ascii.to_ascii_lowercase()),
    }
}

/// The candidate that `word` is most likely a misspelling of.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let lower = word.to_lowercase();
    let allowed = (word.len() / 3).clamp(1, 3);
    let close = candidates
        .into_iter()
        .filter(|c| *c != word && c.len().abs_diff(word.len()) <= allowed);
    close
        .map(|candidate| {
            (
                strsim::osa_distance(&lower, &candidate.to_lowercase()),
                candidate,
            )
        })
        .filter(|&(distance, _)| distance <= allowed && distance < word.len())
        .min()
        .map(|(_, candidate)| candidate)
}

/// "; did you mean `x`?" for the [`nearest`] candidate, or nothing.
pub fn suggestion<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    nearest(word, candidates).map_or_else(String::new, |near| format!("; did you mean `{near}`?"))
}

use crate::{Outcome, run};

const OLD: &str = r#"
- op: mix
  args: (Tensor x, Tensor bias, int axis = 1, int64_t size = 2, Scalar gain = 1, str mode = "a")
  output: Tensor(out)
  optional: bias
  choices: {mode: [a, b]}
  extra: {attrs: [bool fast = false]}
  kernel: {func: mix}
  version:
    - {checkpoint: First., action: [{add_attr: size, default: 3}]}
"#;

fn diff(old: &str, new: &str) -> Outcome {
    let folder = tempfile::tempdir().unwrap();
    let paths = [("old.yaml", old), ("new.yaml", new)].map(|(name, text)| {
        std::fs::write(folder.path().join(name), text).unwrap();
        folder.path().join(name)
    });
    run(["diff".into()].iter().chain(&paths), "")
}

/// Asserts the exit status, and that there are just these lines, each given by its start.
#[track_caller]
fn assert_lines(old: &str, new: &str, expected: &[&str]) {
    let breaks = expected.iter().any(|line| line.starts_with("breaks"));
    let printed = diff(old, new).expect(breaks.into()).stdout;
    let lines: Vec<_> = printed
        .lines()
        .map(|it| it.replacen(" mix:", "", 1))
        .collect();
    let are_expected = lines
        .iter()
        .zip(expected)
        .all(|(line, start)| line.starts_with(start));
    assert!(
        are_expected && lines.len() == expected.len(),
        "{new}\n{printed}"
    );
}

#[test]
fn each_change_has_its_verdict() {
    let announce =
        |action: &str| format!("default: 3}}]}}\n    - {{checkpoint: Next., action: [{action}]}}");
    let end = "default: 3}]}";
    let cases: &[(&[(&str, &str)], &str)] = &[
        (&[("op: mix", "op: blend")], "breaks mix: the op is removed"),
        (
            &[("op: mix", "op: blend (mix)")],
            "unsure mix: the definition `mix` is now `blend`",
        ),
        (
            &[("Tensor x, ", "")],
            "breaks mix: the input `x` is removed",
        ),
        (
            &[("Tensor x, ", ""), (end, &announce("{delete_input: x}"))],
            "safe   mix: the input `x` is removed by a checkpoint",
        ),
        (
            &[("Tensor x", "Tensor x, Tensor y")],
            "breaks mix: the required input `y` is added",
        ),
        (
            &[("Tensor x", "Tensor x, Tensor y"), (": bias", ": bias, y")],
            "safe   mix: the optional input `y` is added",
        ),
        (
            &[("Tensor x", "Tensor[] x")],
            "safe   mix: the input `x` becomes a list",
        ),
        (
            &[("  optional: bias\n", "")],
            "breaks mix: the input `bias` becomes required",
        ),
        (
            &[("Scalar gain", "float gain")],
            "breaks mix: the input `GainTensor` is removed",
        ),
        (
            &[("Tensor(out)", "Tensor(result)")],
            "breaks mix: the output `out` is removed",
        ),
        (
            &[("int axis", "int rank, int axis")],
            "breaks mix: the required attribute `rank` is added",
        ),
        (
            &[
                ("int axis", "int rank, int axis"),
                (end, &announce("{add_attr: rank, default: 0}")),
            ],
            "safe   mix: the required attribute `rank`",
        ),
        (
            &[("int axis", "int rank = 0, int axis")],
            "safe   mix: the attribute `rank` is added",
        ),
        (
            &[("int axis = 1, ", "")],
            "breaks mix: the attribute `axis` is removed",
        ),
        (
            &[("bool fast = false", "")],
            "safe   mix: the extra attribute `fast` is removed",
        ),
        (
            &[("axis = 1", "axis = 2")],
            "breaks mix: the default of `axis` goes from 1 to 2, with no checkpoint",
        ),
        (
            &[
                ("axis = 1", "axis = 2"),
                (end, &announce("{modify_attr: axis}")),
            ],
            "safe   mix: the default of `axis` goes from 1 to 2, with a",
        ),
        (
            &[("axis = 1", "axis")],
            "breaks mix: `axis` loses its default",
        ),
        (
            &[("int axis", "int64_t axis")],
            "safe   mix: the type of `axis` goes from `int` to `int64_t`",
        ),
        (
            &[("int axis = 1", "int[] axis = {1}")],
            "safe   mix: the type of `axis`",
        ),
        (
            &[("int64_t size", "int size")],
            "breaks mix: the type of `size`",
        ),
        (
            &[("[a, b]", "[a, b, c]")],
            "safe   mix: `mode` must now be one of a, b, c",
        ),
        (
            &[("[a, b]", "[a]")],
            "breaks mix: `mode` must now be one of a",
        ),
        (
            &[("default: 3", "default: 4")],
            "breaks mix: the checkpoint of version 1 is rewritten",
        ),
        (
            &[("    - {checkpoint", "    # {checkpoint")],
            "breaks mix: the version goes from 1 to 0",
        ),
        (
            &[("Tensor x, Tensor bias", "Tensor bias, Tensor x")],
            "unsure mix: its inputs change places",
        ),
        (
            &[("  kernel: {func: mix}\n", "")],
            "breaks mix: the kernels go from [mix] to []",
        ),
        (
            &[("func: mix", "func: 'mix {sparse_coo -> dense}'")],
            "breaks mix: the kernels go from [mix] to [mix for sparse_coo]",
        ),
        (
            &[("func: mix", "func: mix_v2")],
            "safe   mix: the kernels go from [mix] to [mix_v2]",
        ),
    ];
    assert_eq!(diff(OLD, OLD).expect(0).stdout, "");
    for (edits, line) in cases {
        let outcome = diff(
            OLD,
            &edits
                .iter()
                .fold(OLD.to_owned(), |text, (old, new)| text.replace(old, new)),
        );
        assert!(
            outcome.stdout.contains(line),
            "{line}\n{}{}",
            outcome.stdout,
            outcome.stderr
        );
        outcome.expect(line.starts_with("breaks").into());
    }
}

fn with_kernels(kernels: &str) -> String {
    OLD.replace("{func: mix}", &format!("[{kernels}]"))
}

#[test]
fn a_changed_when_says_which_kernel_is_now_chosen() {
    let old = with_kernels("{func: quick, when: {axis: 1}}, {func: mix}");
    assert_lines(
        &old,
        &old.replace("{axis: 1}", "{axis: 0}"),
        &[
            "safe   the `when` conditions of the kernel `quick` go from [axis = 1] to [axis = 0]",
            "unsure another kernel is now chosen when `axis` is 1: `mix` in place of `quick`",
            "unsure another kernel is now chosen when `axis` is 0: `quick` in place of `mix`",
        ],
    );
    assert_lines(
        OLD,
        &with_kernels("{func: mix, when: {mode: a}}"),
        &[
            "safe   the `when` conditions",
            r#"breaks no kernel is now chosen when `mode` is "b", and `mix` was"#,
        ],
    );
}

#[test]
fn order_and_defaults_choose_kernels_too() {
    let (by_axis, by_fast) = (
        "{func: a, when: {axis: 1}}",
        "{func: b, when: {fast: true}}",
    );
    let old = with_kernels(&format!("{by_axis}, {by_fast}, {{func: mix}}"));
    assert_lines(
        &old,
        &with_kernels(&format!("{by_fast}, {by_axis}, {{func: mix}}")),
        &[
            "safe   the kernels go from",
            "unsure another kernel is now chosen when `axis` is 1 and `fast` is true: `b` in place of `a`",
        ],
    );
    let old = with_kernels(&format!("{by_fast}, {{func: mix}}"));
    assert_lines(
        &old,
        &old.replace("fast = false", "fast = true"),
        &[
            "safe   the default of `fast`",
            "unsure another kernel is now chosen when `fast` is left out: `b` in place of `mix`",
        ],
    );
}

#[test]
fn a_when_that_moves_no_old_op_is_safe() {
    let old = with_kernels("{func: quick, when: {fast: true}}, {func: mix}");
    let spelt_out = old.replace("{func: mix}", "{func: mix, when: {fast: false}}");
    assert_lines(&old, &spelt_out, &["safe   the `when` conditions"]);
    let grown = with_kernels("{func: tiled, when: {tiled: true}}, {func: mix}")
        .replace("fast = false", "fast = false, bool tiled = false");
    assert_lines(
        OLD,
        &grown,
        &[
            "safe   the attribute `tiled` is added",
            "safe   the kernels go",
        ],
    );
}

#[test]
fn a_when_with_too_many_cases_is_unsure() {
    let each = |form: fn(u32) -> String| (0..70).map(form).collect::<Vec<_>>().join(", ");
    let (args, when) = (
        each(|n| format!("bool a{n}")),
        each(|n| format!("a{n}: true")),
    );
    let old = format!("- {{op: mix, args: '({args})', kernel: {{func: mix, when: {{{when}}}}}}}");
    assert_lines(
        &old,
        &old.replace("a0: true", "a0: false"),
        &[
            "safe   the `when` conditions",
            "unsure another kernel may now be chosen",
        ],
    );
}

#[test]
fn a_newly_limited_value_breaks() {
    let only = |limits: &str| format!("{OLD}  only: {{{limits}}}\n");
    for (old, new, line) in [
        ("", "axis: 1", "breaks `axis` is now supported only as 1"),
        (
            "",
            "fast: false",
            "breaks `fast` is now supported only as false",
        ),
        (
            "",
            "mode: [a, b]",
            r#"safe   `mode` is now supported only as "a" or "b""#,
        ),
        (
            "axis: [1, 2]",
            "axis: [1, 3]",
            "breaks `axis` is now supported only as 1 or 3",
        ),
        (
            "axis: 1",
            "axis: [1, 2]",
            "safe   `axis` is now supported only as 1 or 2",
        ),
        (
            "axis: 1",
            "",
            "safe   every value of `axis` is now supported",
        ),
        (
            "gain: [1, 2]",
            "gain: [2, 1.0]",
            "safe   its definition is rearranged",
        ),
        (
            "",
            "bias: null",
            "breaks the input `bias` is now supported only if empty",
        ),
        (
            "bias: null",
            "",
            "safe   the input `bias` need no longer be empty",
        ),
    ] {
        assert_lines(&only(old), &only(new), &[line]);
    }
}

#[test]
fn a_default_outside_the_limit_breaks() {
    let limited = format!("{OLD}  only: {{fast: false}}\n");
    let refused = "breaks `fast` is true in a model that lacks it, which is not supported";
    let defaulted = limited.replace("fast = false", "fast = true");
    assert_lines(
        &limited,
        &defaulted,
        &["safe   the default of `fast`", refused],
    );
    let without = OLD.replace("bool fast = false", "");
    let added = [
        "safe   the attribute `fast` is added",
        "safe   `fast` is supported only as false",
    ];
    assert_lines(&without, &limited, &added);
    assert_lines(&without, &defaulted, &[added[0], added[1], refused]);
}

#[test]
fn every_other_key_is_named() {
    for (key, line) in [
        ("harmless: axis", "safe   `axis` is now harmless"),
        ("harmless: bias", "safe   the input `bias` is now harmless"),
        ("doc: Mixes.", "safe   its description changes"),
        (
            "inplace: (x -> out)",
            "safe   the input whose memory the output `out` may take goes from none to `x`",
        ),
        (
            "infer_meta: {func: Same, param: [x]}",
            "safe   its shape function goes from none to `Same(x)`",
        ),
        (
            "manual_signature: true",
            "unsure an `#[arg_map]` now chooses its kernel",
        ),
    ] {
        assert_lines(OLD, &format!("{OLD}  {key}\n"), &[line]);
    }
    for (old, new, line) in [
        (
            "func: mix",
            "func: mix, data_type: bias",
            "safe   what decides its kernel's dtype goes from [] to [bias]",
        ),
        (
            "func: mix",
            "func: mix, param: [x, bias, axis]",
            "safe   the attributes of the kernel `mix` go from [axis, size, gain, mode] to [axis]",
        ),
        (
            "  choices: {mode: [a, b]}\n",
            "",
            "safe   `mode` may now be any string",
        ),
        (
            "First.",
            "Second.",
            "safe   the checkpoint of version 1 has another text",
        ),
        (
            "int axis = 1",
            "int dim = 1",
            "unsure `axis` is now `dim` in the definition",
        ),
    ] {
        let renames = if new.contains("dim") {
            "  attrs: {dim: axis}\n"
        } else {
            ""
        };
        assert_lines(OLD, &(OLD.replace(old, new) + renames), &[line]);
    }
}

#[test]
fn another_stored_type_keeps_the_values_of_checkpoints() {
    assert_lines(
        OLD,
        &format!("{OLD}  stored_as: {{size: int}}\n"),
        &[
            "safe   the stored type of `size` goes from int64_t to int",
            "safe   the checkpoint of version 1",
        ],
    );
}

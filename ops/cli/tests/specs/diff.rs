use crate::run;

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
    let folder = tempfile::tempdir().unwrap();
    let diff = |new: &str| {
        let paths = [("old.yaml", OLD), ("new.yaml", new)].map(|(name, text)| {
            std::fs::write(folder.path().join(name), text).unwrap();
            folder.path().join(name)
        });
        run(["diff".into()].iter().chain(&paths), "")
    };
    assert_eq!(diff(OLD).expect(0).stdout, "");
    for (edits, line) in cases {
        let outcome = diff(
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

//! Each mistake gives one message, at its place, that names what is wrong.

use crate::{read, read_files};
use op_registry::spec::reader::{Diagnostic, Report};

const CLEAN: &str = r#"- op: mix (mix2)
  args: (Tensor x, Tensor[] ys, Tensor bias, IntArray sizes,
         Scalar gain = 1.0, int axis = -1, double eps = 0.5, str mode = "near", DataType dtype = DataType::INT32)
  output: Tensor(out), Tensor(mask)
  optional: bias
  intermediate: mask
  inplace: (x -> out)
  no_need_buffer: x
  data_transform: {skip_transform: ys}
  choices: {mode: [near, far]}
  inputs: {x: X}
  attrs: {axis: dim}
  stored_as: {eps: float}
  scalar: {gain: {data_type: float}}
  extra: {attrs: [bool fast = false], outputs: [mask]}
  infer_meta: {func: Mix, param: [x, sizes]}
  kernel:
    func: mix {dense, dense, dense -> dense, dense}, mix_sr {selected_rows, dense, dense -> dense, dense}
    data_type: dtype > x
  version:
    - {checkpoint: One., opset: 9, action: [{add_attr: axis, default: 0}]}
    - {checkpoint: Two., opset: 11, action: [{add_input: bias}]}
  backward: mix_grad

- backward_op: mix_grad
  forward: mix (Tensor x, Tensor[] ys, Tensor bias, IntArray sizes, Scalar gain, int axis) -> Tensor(out), Tensor(mask)
  args: (Tensor mask, Tensor out_grad, int axis)
  output: Tensor(x_grad)
  composite: mix_grad(mask, out_grad)
  kernel: {func: mix_grad, param: [mask, out_grad]}

- op: twice
  args: (Tensor a, float by = 2)
  output: Tensor(b)
  backward:
    backward_op: twice_grad
    args: (Tensor b_grad, float by)
    output: Tensor(a_grad)
    invoke: twice(b_grad, by)
"#;

/// The text to replace, its replacement with `§` at the place of the message, and words of that.
const MISTAKES: &[(&str, &str, &str)] = &[
    (
        "  optional: bias",
        "  optional: bias\n  harmless: §axsi",
        "did you mean `axis`",
    ),
    (
        "  optional: bias",
        "  optional: bias\n  only: {§out: null}",
        "`out` is an output",
    ),
    (
        "  optional: bias",
        "  optional: bias\n  only: {§x: null}",
        "is required",
    ),
    (
        "  optional: bias",
        "  optional: bias\n  only: {§bias: 1}",
        "write `bias: null`",
    ),
    (
        "  optional: bias",
        "  optional: bias\n  only: {§fast: null}",
        "always has a value",
    ),
    (
        "  optional: bias",
        "  optional: bias\n  only: {fast: §maybe}",
        "`fast`",
    ),
    (
        "  optional: bias",
        "  optional: bias\n  only: {mode: [near, §faar]}",
        "did you mean `far`",
    ),
    (
        "  optional: bias",
        "  optional: bias\n  only: {axis: 1}\n  harmless: §axis",
        "cannot limit it",
    ),
    (
        "  optional: bias",
        "  §optinal: bias",
        "did you mean `optional`",
    ),
    (
        "  args: (Tensor a,",
        "  §arg: (Tensor a,",
        "did you mean `args`",
    ),
    (
        "    data_type: dtype",
        "    §view: x\n    data_type: dtype",
        "indent it less",
    ),
    (
        "    data_type: dtype",
        "  §data_type: dtype",
        "belongs under `kernel`",
    ),
    (
        "  optional: bias",
        "  optional: bias\n  §optional: bias",
        "`optional` is repeated",
    ),
    (
        "infer_meta: {func: Mix, param: [x, sizes]}",
        "§infer_meta: Mix",
        "takes a map",
    ),
    ("{func: Mix, param", "{§param", "needs a value for `func`"),
    ("opset: 9", "§opset: nine", "whole number"),
    ("opset: 11", "opset: §8", "oldest first"),
    ("- op: twice", "- §twice\n- op: twice", "expected an op"),
    ("op: twice\n", "op: §2nd\n", "`2nd` is not a name"),
    ("(mix2)", "(§twice)", "saved name of both"),
    ("op: mix (mix2)", "op: §mix mix2", "`name (saved_name)`"),
    (
        "- op: twice",
        "- {op: a, args: ()}\n- {op: §a, args: ()}\n- op: twice",
        "defined twice",
    ),
    (
        "- op: twice",
        "- {op: a_b, args: ()}\n- {op: §aB, args: ()}\n- op: twice",
        "the struct `AB`",
    ),
    (
        "(Tensor a, float by = 2)",
        "§(Tensor a, float by = 2",
        "parentheses",
    ),
    (
        "Tensor a, float by = 2",
        "Tensor a, §by",
        "a type and a name",
    ),
    ("Tensor a, float by = 2", "§Tensor a float by", "comma"),
    ("double eps", "§dubble eps", "did you mean `double`"),
    ("(Tensor a,", "(§Tensr a,", "did you mean `Tensor`"),
    (
        "Tensor a, float by = 2",
        "float by = 2, Tensor §a",
        "must come before",
    ),
    ("(Tensor a,", "(Tensor a = §1,", "under `optional`"),
    (
        "float by = 2",
        "float by = 2, int §a = 1",
        "`a` is named twice",
    ),
    (
        "float by = 2",
        "float by = 2, int §By = 1",
        "same name in Rust",
    ),
    ("double eps = 0.5", "double §eps", "`eps` has no default"),
    ("int axis = -1", "int axis = §1.5", "is no `int`"),
    ("int axis = -1", "int axis = §true", "is no `int`"),
    (
        "int axis = -1",
        "int axis = §1 << 31",
        "does not fit in `int`",
    ),
    ("int axis = -1", "int axis = §1 / 0", "has no value"),
    ("int axis = -1", "int axis = §my::axis()", "`my::axis`"),
    (
        "float by = 2",
        "float by = §1e39",
        "does not fit in `float`",
    ),
    ("= \"near\"", "= §near", "double quotes"),
    ("= \"near\"", "= §\"mid\"", "near, far"),
    (
        "DataType::INT32",
        "§DataType::INT31",
        "unknown dtype `INT31`",
    ),
    (
        "output: Tensor(b)",
        "output: §float(b)",
        "type of an output",
    ),
    ("output: Tensor(b)", "output: Tensor(b){§2}", "no list"),
    ("optional: bias", "optional: §bais", "did you mean `bias`"),
    (
        "optional: bias",
        "optional: bias, §gian",
        "did you mean `gain`",
    ),
    ("intermediate: mask", "intermediate: §x", "`x` is an input"),
    ("(x -> out)", "(§x => out)", "pairs such as"),
    ("(x -> out)", "(x -> §result)", "no output"),
    ("(x -> out)", "(§ys -> out)", "only one is a list"),
    ("(x -> out)", "(x -> out), (bias -> §out)", "twice"),
    ("no_need_buffer: x", "no_need_buffer: §z", "`z`"),
    ("skip_transform: ys", "skip_transform: §zs", "`zs`"),
    ("mix_grad(mask,", "mix_grad(§musk,", "`musk`"),
    (
        "{mode: [near, far]}",
        "{§axis: [near, far]}",
        "must be a `str`",
    ),
    ("{mode: [near, far]}", "{§mode: []}", "from 1 to 250"),
    ("[near, far]", "[near, §NEAR]", "the variant `Near`"),
    (
        "{mode: [near, far]}",
        "{§mode: {name: Twice, values: [near]}}",
        "an op's struct",
    ),
    (
        "- op: twice",
        "- {op: a, args: (str mode), choices: {§mode: [far]}}\n- op: twice",
        "other values",
    ),
    ("{x: X}", "{§z: X}", "no input"),
    ("{x: X}", "{x: X, bias: §X}", "both saved as `X`"),
    ("{axis: dim}", "{§axes: dim}", "did you mean `axis`"),
    ("{eps: float}", "{eps: §int}", "cannot be stored"),
    ("scalar: {gain:", "scalar: {§axis:", "must be a `Scalar`"),
    (
        "{data_type: float}",
        "{data_type: §flaot}",
        "did you mean `float`",
    ),
    ("fast = false", "fast = §2", "is no `bool`"),
    (
        "[bool fast = false]",
        "[§Tensor fast]",
        "cannot be a tensor",
    ),
    ("outputs: [mask]", "outputs: [§musk]", "`musk`"),
    ("[x, sizes]", "[x, §size]", "did you mean `sizes`"),
    ("[mask, out_grad]", "[mask, §out]", "`out`"),
    ("[mask, out_grad]", "[mask, §mask]", "twice"),
    (
        "mix {dense, dense, dense",
        "mix {§dense",
        "3 inputs, but kinds for 1",
    ),
    (
        "{selected_rows,",
        "{§selected_row,",
        "did you mean `selected_rows`",
    ),
    ("mix_sr {selected_rows", "§mix_sr {dense", "never chosen"),
    ("mix_sr {", "§mix {", "named twice"),
    (
        "    data_type:",
        "    when: {§axes: 1}\n    data_type:",
        "did you mean `axis`",
    ),
    (
        "    data_type:",
        "    when: {axis: §far}\n    data_type:",
        "`far` is not a constant",
    ),
    ("dtype > x", "dtype > §z", "`z`"),
    ("dtype > x", "§mode > x", "needs a tensor or a `DataType`"),
    ("add_attr: axis", "add_attr: §axes", "`axes`"),
    ("default: 0", "default: §1.5", "is no `int`"),
    ("{add_input: bias}", "{§comment: none}", "needs a key"),
    (
        "{add_input: bias}",
        "{add_input: bias, §add_attr: eps}",
        "second action",
    ),
    (
        "backward: mix_grad",
        "backward: §mix_gard",
        "did you mean `mix_grad`",
    ),
    ("backward: mix_grad", "backward: §twice", "no `backward_op`"),
    (
        "  backward: mix_grad\n\n- backward_op: ",
        "\n- backward_op: §",
        "never used",
    ),
    (
        "forward: mix (",
        "forward: §twice (",
        "backward op of `mix`",
    ),
    (
        "Scalar gain, int axis)",
        "Scalar gain, §float axis)",
        "`axis` has the type `float`",
    ),
    (
        "-> Tensor(out), Tensor(mask)",
        "-> Tensor(out), Tensor(mask), Tensor(§more)",
        "3 outputs, but it has 2",
    ),
    (
        "Tensor out_grad, int axis",
        "Tensor out_grad, Tensor §outgrad, int axis",
        "did you mean `out_grad`",
    ),
    (
        "Tensor out_grad, int axis",
        "Tensor out_grad, §float axis",
        "`axis` has the type `float`",
    ),
    (
        "Tensor out_grad, int axis",
        "Tensor out_grad, int §axes",
        "no attribute of the forward op",
    ),
    (
        "Tensor(x_grad)",
        "Tensor(§z_grad)",
        "not the gradient of an input",
    ),
    ("Tensor(x_grad)", "§Tensor(ys_grad)", "`Tensor[]`"),
    ("invoke: twice(", "invoke: §thrice(", "`thrice`"),
    ("twice(b_grad, by)", "twice(§b, by)", "no input"),
    ("twice(b_grad, by)", "twice(b_grad, §bye)", "`bye`"),
    ("twice(b_grad, by)", "§twice(b_grad, by, 1)", "is given 3"),
    (
        "Tensor(x_grad)",
        "Tensor(x_grad), Tensor(§bias)",
        "not the gradient of an input",
    ),
    (
        "Tensor(x_grad)",
        "Tensor(x_grad), Tensor(§out_grad)",
        "not the gradient of an input",
    ),
    (
        "forward: mix (Tensor x, Tensor[] ys, Tensor bias",
        "forward: mix (Tensor §bias, Tensor[] ys, Tensor x",
        "matched by position",
    ),
    (
        "Scalar gain, int axis)",
        "Scalar gain, int axis = §2)",
        "but `-1` in `mix`",
    ),
    (
        "output: Tensor(out), Tensor(mask)",
        "output: Tensor(out) §Tensor(mask)",
        "separated by commas",
    ),
    (
        "  output: Tensor(out), Tensor(mask)",
        "  §ouptut: Tensor(out), Tensor(mask)",
        "did you mean `output`",
    ),
    ("Tensor bias, IntArray", "§Tensor bias IntArray", "comma"),
    (
        "  optional: bias",
        "  §include: other.yaml",
        "not a key of an op",
    ),
    ("[near, far]", "[near, far], §other: null", "empty value"),
    ("{x: X}", "{x: §X Y}", "expected one name"),
    (
        "{data_type: float}",
        "{tensor_name: §X}",
        "both saved as `X`",
    ),
    (
        "[bool fast = false]",
        "[§bool dim = false]",
        "has one that is a `int`",
    ),
    (
        "    data_type:",
        "    when: {mode: §fur}\n    data_type:",
        "did you mean `far`",
    ),
    (
        "    data_type:",
        "    output: [out, mask, §out]\n    data_type:",
        "listed twice",
    ),
    (
        "param: [mask, out_grad]",
        "param: [mask, axis, §out_grad]",
        "must come before",
    ),
    (
        "  output: Tensor(b)\n",
        "  output: Tensor(b)\n  invoke: §thrice(a)\n",
        "`thrice`",
    ),
    (
        "  output: Tensor(b)\n",
        "  output: Tensor(b)\n  version: [{checkpoint: a, action: [delete_attr: §by]}]\n",
        "still has it",
    ),
    (
        "  output: Tensor(b)\n",
        "  output: Tensor(b)\n  version: [{checkpoint: a, action: [add_attr: by, add_attr: §by]}]\n",
        "added twice",
    ),
    ("  optional: bias", "  optional: a§: b", "not valid YAML"),
];

fn only(report: Report) -> Result<Diagnostic, String> {
    match <[_; 1]>::try_from(report.diagnostics) {
        Ok([fault]) => Ok(fault),
        Err(faults) => Err(format!(
            "{} messages:\n{}",
            faults.len(),
            faults
                .iter()
                .map(|fault| format!("{fault}\n"))
                .collect::<String>()
        )),
    }
}

#[test]
fn each_mistake_gives_one_message_at_its_place() {
    assert_eq!(read(CLEAN).diagnostics, []);
    let mut failures = Vec::new();
    for (line_end, (old, new, words)) in ["\n", "\r\n"]
        .into_iter()
        .flat_map(|end| MISTAKES.iter().map(move |mistake| (end, mistake)))
    {
        assert!(CLEAN.contains(old), "{old}");
        let marked = CLEAN.replacen(old, new, 1).replace('\n', line_end);
        let before = &marked[..marked.find('§').unwrap()];
        let place = format!(
            "ops.yaml:{}:{}: ",
            before.split('\n').count(),
            before.rsplit('\n').next().unwrap().len() + 1
        );
        let report = read(marked.replace('§', ""));
        assert!(report.schemas.is_empty(), "{new} loads");
        match only(report).map(|fault| fault.to_string()) {
            Ok(text) if text.contains(&place) && text.contains(words) => {}
            Ok(text) | Err(text) => {
                failures.push(format!("{new:?} should say {words:?} at {place}\n{text}"))
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

#[test]
fn all_mistakes_come_in_one_run() {
    let yaml = CLEAN
        .replace("optional: bias", "optional: bais")
        .replace("double eps", "dubble eps")
        .replace("invoke: twice", "invoke: thrice");
    let lines: Vec<_> = read(yaml)
        .diagnostics
        .iter()
        .map(|fault| fault.location.as_ref().unwrap().line)
        .collect();
    assert_eq!(lines, [3, 5, 39]);
}

#[test]
fn a_message_shows_both_places() {
    let files = [
        (
            "ops.yaml",
            "- op: mix\n  args: (Tensor x, float ratio)\n  output: Tensor\n  backward: mix_grad\n",
        ),
        (
            "backward.yaml",
            "- backward_op: mix_grad # 勾配\n  forward: \"mix (Tensor x,\n    int ratio) -> Tensor(out)\"\n  args: (Tensor out_grad)\n  output: Tensor(x_grad)\n",
        ),
    ];
    let report = read_files(&files, "");
    let folder = report.files[0].0.with_file_name("").display().to_string();
    let expected = "\
error: backward.yaml:3:5: `ratio` has the type `int` here, but `float` in `mix`
  |
3 |     int ratio) -> Tensor(out)\"
  |     ^^^
  |
 ::: ops.yaml:2:20
  |
2 |   args: (Tensor x, float ratio)
  |                    ----- `ratio` is declared here";
    assert_eq!(
        only(report).unwrap().to_string().replace(&folder, ""),
        expected
    );
}

#[test]
fn paddles_side_files_are_checked_against_the_definitions() {
    let cases = [
        (
            "op_compat.yaml",
            "- {op: mix, backward: mix_gard}",
            "did you mean `mix_grad`",
        ),
        (
            "op_compat.yaml",
            "- {op: mix, manual_signature: [mixx]}",
            "`mixx`",
        ),
        (
            "op_compat.yaml",
            "- {op: mix, drop_empty_grad: [y_grad]}",
            "`y_grad`",
        ),
        ("op_compat.yaml", "- {op: mix, complex_promote: [Z]}", "`Z`"),
        (
            "op_compat.yaml",
            "- {op: mix, int_array: {size: {data_type: int}}}",
            "did you mean `sizes`",
        ),
        (
            "op_compat.yaml",
            "- {op: mux, backward: mix_grad, inputs: {ys: Y}}",
            "did you mean `mix`",
        ),
        (
            "op_compat.yaml",
            "- {op: mix, backward: twice_grad}",
            "no gradient op of `mix`",
        ),
        (
            "op_version.yaml",
            "- {op: twic, version: [{checkpoint: a, action: [add_attr: by]}]}",
            "did you mean `twice`",
        ),
        ("op_compat.yaml", "[op: twice, op: twice]", "second entry"),
        (
            "op_version.yaml",
            "[{op: twice, version: []}, {op: twice, version: []}]",
            "second list",
        ),
        (
            "op_version.yaml",
            "- {op: twice, version: [{checkpoint: a, action: [{add_attr: by, default: 1}, {delete_attr: by}]}]}",
            "added and deleted",
        ),
        (
            "backward.yaml",
            "- {backward_op: a_grad, forward: gone () -> Tensor, args: (), output: Tensor}",
            "`gone`",
        ),
    ];
    for (name, text, words) in cases {
        let fault = only(read_files(&[("ops.yaml", CLEAN), (name, text)], ""))
            .unwrap()
            .to_string();
        assert!(
            fault.contains(&format!("{name}:1:")) && fault.contains(words),
            "{fault}"
        );
    }
}

#[test]
fn op_compat_gives_no_op_the_gradient_of_another() {
    let plain = "- {op: plain, args: (Tensor x), output: Tensor}\n";
    let ops = format!("{plain}{CLEAN}");
    for (op, backward, named) in [
        ("plain", "twice_grad", "twice_grad"),
        ("plain", "twice_grad (stolen)", "twice_grad"),
        ("plain", "twice", "twice"),
        ("plain", "plain_grad", "plain_grad"),
        ("eager", "twice_grad", "twice_grad"),
        ("eager", "in_cpp_grad, twice_grad (stolen)", "twice_grad"),
        ("mix", "mix_grad, twice_grad (stolen)", "twice_grad"),
    ] {
        let compat = format!("- op: {op}\n  backward: {backward}");
        let files = [
            ("ops.yaml", ops.as_str()),
            ("legacy_ops.yaml", &plain.replace("plain", "eager")),
            ("op_compat.yaml", &compat),
        ];
        let report = read_files(&files, "");
        let twice_grad = report.schemas.iter().find(|op| op.name == "twice_grad");
        assert_eq!(twice_grad.unwrap().saved, "twice_grad");
        let fault = only(report).unwrap().to_string();
        let words = format!("`{named}`, which is no gradient op of `{op}`");
        assert!(
            fault.contains("op_compat.yaml:2:") && fault.contains(&words),
            "{fault}"
        );
    }
}

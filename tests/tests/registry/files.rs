use crate::{SAMPLE, read, read_files};
use op_registry::spec::reader::{Report, Severity};
use op_registry::{Registry, SavedOp, Schema, Value};

/// A folder in Paddle's layout, with the oddities that its releases have.
pub(crate) const FOLDER: [(&str, &str); 8] = [
    ("ops.yaml", "
- {op: step_, args: '(Tensor p, Scalar rate = 0.5f, int seed = true)', output: Tensor(p_out), kernel: {func: step}, inplace: (p -> p_out)}
- {op: fill, args: (IntArray shape), output: Tensor, kernel: {func: fill}}
- {op: fill_, args: (Tensor x), output: Tensor, kernel: {func: fill}}
- {op: sine, args: (Tensor x), output: Tensor, kernel: {func: sine}, backward: sine_grad}
- {op: pad, args: (Tensor x), output: Tensor, kernel: {func: new_pad}}
- {op: trim, args: (Tensor x), output: Tensor, kernel: {func: trim}}
"),
    ("backward.yaml", "
- backward_op: sine_grad
  forward: sine (Tensor x) -> Tensor(out)
  args: (Tensor x, Tensor out_grad)
  output: Tensor(x_grad)
  kernel: {func: sine_grad, param: [X, out_grad]}
  backward: sine_double_grad
- backward_op: sine_double_grad
  forward: sine_grad (Tensor x, Tensor grad_out) -> Tensor(grad_x)
  args: (Tensor x, Tensor grad_x_grad)
  output: Tensor(x_grad)
  kernel: {func: sine_double_grad}
"),
    ("legacy/static_ops.yaml", "- {op: pad, args: (Tensor x), output: Tensor, kernel: {func: pad}}"),
    ("legacy/ops_exclude.yaml", "[pad, trim]"),
    ("legacy_ops.yaml", "[{op: sine, args: (Tensor eager), output: Tensor}, {op: eager, args: (Tensor x), output: Tensor, kernel: {func: eager}}]"),
    ("sparse_ops.yaml", "- {op: sine, args: (Tensor x), output: Tensor, kernel: {func: 'coo{sparse_coo -> sparse_coo} csr{sparse_csr -> sparse_csr}'}}"),
    ("op_compat.yaml", "
- {op: sine (sin), backward: sine_grad (sin_grad), inputs: {x: X}}
- {op: sine (sin), outputs: {out: Out}, extra: {attrs: [int limit = phi::backends::gpu::GetDefaultConvWorkspaceSizeLimitMB()]}}
- {op: only_in_cpp, inputs: {x: X}}
"),
    ("op_version.yaml", "
- {op: sin, version: [{checkpoint: By its saved name.}]}
- {op: step, version: [{checkpoint: A default of the wrong type., action: [{add_attr: seed, default: 'std::vector<float>{1.0f}'}]}]}
"),
];

#[test]
fn a_folder_in_paddles_layout_is_merged() {
    let report = read_files(&FOLDER, "");
    assert_eq!(
        report
            .diagnostics
            .iter()
            .map(|fault| fault.severity)
            .collect::<Vec<_>>(),
        [Severity::Warning; 3]
    );
    let registry = Registry::from_report(report).unwrap();
    let mapped = |name: &str| {
        registry
            .find(name)?
            .map(&SavedOp::new(name))
            .map(|found| found.map(|signature| signature.to_string()))
    };
    let expected = [
        ("sin", "sine(X) -> Out"),
        ("sin_grad", "sine_grad(X, Out@GRAD) -> X@GRAD"),
        (
            "sine_double_grad",
            "sine_double_grad(x, grad_x@GRAD) -> x@GRAD",
        ),
        ("step", "step(p; rate, seed) -> p_out"),
        ("fill_", "fill(x) -> out"),
        ("pad", "pad(x) -> out"),
    ];
    for (name, signature) in expected {
        assert_eq!(mapped(name).unwrap().unwrap(), signature);
    }
    assert!(mapped("eager").is_err() && mapped("trim").is_err());
    assert_eq!(
        registry.get("sparse_sine").unwrap().schema().kernels.len(),
        2
    );
    let sine = registry.get("sin").unwrap().schema();
    assert_eq!(
        (sine.version(), &sine.extra_attrs[0].default),
        (1, &Some(Value::Int(512)))
    );
    let old_step = SavedOp::new("step").with_version(0);
    assert_eq!(
        registry
            .definition("step_")
            .unwrap()
            .view(&old_step)
            .unwrap()
            .get("seed"),
        Ok(1)
    );
}

fn schemas(report: Report) -> Vec<Schema> {
    assert_eq!(report.diagnostics, []);
    report.schemas
}

#[test]
fn a_file_as_people_save_it_reads_the_same() {
    let forms = [
        SAMPLE.replace('\n', "\r\n"),
        format!("\u{feff}{SAMPLE}"),
        format!("%YAML 1.2\n---\n# 演算子 — ops [\n\n{SAMPLE}\n...\n"),
        SAMPLE.replace("\n- op: concat", "\n---\n- op: concat"),
        SAMPLE
            .replace("op: ", "op :   ")
            .replace(", int", " ,  int")
            .replace(" = ", "=")
            .replace("Tensor(", "Tensor ( "),
        SAMPLE.replace("\n\n", "\n  \n\n"),
    ];
    for form in forms {
        assert!(schemas(read(&form)) == schemas(read(SAMPLE)), "{form}");
    }
    for empty in ["", "\n", "# nothing\n", "---\n", "[]"] {
        assert_eq!(schemas(read(empty)), []);
    }
}

#[test]
fn values_keep_their_spelling_and_merge_keys_work() {
    let yaml = "# range [0, 1)\n".repeat(500)
        + "- &first {op: a, args: (str m), doc: 'in [0, 1)', choices: {m: [1.10, 0x10, 1e3, True, 'null']}}\n- {<<: *first, op: b}";
    for schema in schemas(read(yaml)) {
        assert_eq!(
            schema.attrs[0].choices.as_ref().unwrap().values,
            ["1.10", "0x10", "1e3", "True", "null"]
        );
    }
}

#[test]
fn includes_are_relative_and_read_once() {
    let files = [
        ("all.yaml", "[include: à b/one.yaml, include: à b/two.yaml]"),
        ("à b/one.yaml", "[include: two.yaml, {op: one, args: ()}]"),
        ("à b/two.yaml", "[{op: two, args: ()}]"),
    ];
    assert_eq!(schemas(read_files(&files, "all.yaml")).len(), 2);
}

#[test]
fn defaults_are_cpp_constants() {
    let cases: [(&str, Value); 15] = [
        ("float a = 1.0f/3", (1.0f32 / 3.0).into()),
        ("double a = 1.0f/3", f64::from(1.0f32 / 3.0).into()),
        ("double a = 1e-8", 1e-8.into()),
        ("float a = .0f", 0.0f32.into()),
        ("float a = -2.", (-2.0f32).into()),
        ("int a = (2 << 12) - 1", 8191.into()),
        ("int a = 1 + 2 * -3", (-5).into()),
        ("int a = 0x10", 16.into()),
        ("int64_t a = INT64_MAX", i64::MAX.into()),
        ("int64_t a = 10000L", 10000i64.into()),
        (r#"str a = "a, (b) = \"c\"""#, "a, (b) = \"c\"".into()),
        (
            r#"str[] a = {"a", "}"}"#,
            ["a".to_owned(), "}".to_owned()].into(),
        ),
        ("int[] a = std::vector<int>{}", Vec::<i32>::new().into()),
        ("DataType a = phi::DataType::INT64", 3.into()),
        ("Place a = CPUPlace()", 1.into()),
    ];
    for (arg, value) in cases {
        assert_eq!(
            schemas(read(format!("- op: x\n  args: ({arg})")))[0].attrs[0].default,
            Some(value),
            "{arg}"
        );
    }
}

#[test]
fn input_past_a_limit_is_refused() {
    let bomb = (1..30).fold("- &a0 [xxxxxxxxxxxxxxxx]\n".to_owned(), |text, n| {
        text + &format!("- &a{n} [*a{0}, *a{0}]\n", n - 1)
    });
    let wide = format!("- &a {}\n{}", "x".repeat(100_000), "- *a\n".repeat(1000));
    let many: Vec<_> = (0..251).map(|n| format!("int a{n}")).collect();
    let cases = [
        ("[".repeat(1_000_000), "limit of 64"),
        (format!("{}x", "- ".repeat(100)), "limit of 64"),
        (bomb, "aliases add more than the limit"),
        (format!("[{}]", "a,".repeat(2_000_000)), "limit of 1000000"),
        (wide, "aliases add more than the limit"),
        (format!("#{}", " ".repeat(16 << 20)), "limit of 16 MiB"),
        (
            format!(
                "- {{op: a, args: '(int a = {}1{})'}}",
                "(".repeat(9999),
                ")".repeat(9999)
            ),
            "limit of 64",
        ),
        (
            format!("- {{op: a, args: '({})'}}", many.join(", ")),
            "limit of 250",
        ),
        (
            format!("- {{op: {}, args: ()}}", "a".repeat(161)),
            "limit of 160",
        ),
        ("- include: ops.yaml".into(), "includes itself"),
        ("- include: gone.yaml".into(), "cannot read"),
    ];
    for (yaml, words) in cases {
        let faults = read(yaml).diagnostics;
        assert!(
            faults.len() == 1 && faults[0].message.contains(words),
            "{words}: {faults:#?}"
        );
    }
    let chain: Vec<_> = (0..40)
        .map(|n| (format!("{n}.yaml"), format!("- include: {}.yaml", n + 1)))
        .collect();
    let chain: Vec<_> = chain
        .iter()
        .map(|(name, text)| (name.as_str(), text))
        .collect();
    assert!(
        read_files(&chain, "0.yaml").diagnostics[0]
            .message
            .contains("limit of 32")
    );
    assert!(
        read(b"- op: a\n# caf\xe9").diagnostics[0]
            .message
            .contains("line 2 is not UTF-8")
    );
    assert!(
        read_files(&[("other.txt", "")], "").diagnostics[0]
            .message
            .contains("no ops.yaml")
    );
    assert_eq!(
        read("- 1\n".repeat(1500)).diagnostics[1000].message,
        "500 more faults are not shown"
    );
}

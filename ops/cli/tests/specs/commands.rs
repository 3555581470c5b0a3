use crate::{Outcome, compile_stubs, run, with_spec};
use op_tests::workspace;
use serde_json::json;
use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};

fn yaml(name: &str) -> PathBuf {
    workspace().join("tests/yaml").join(name)
}

fn on_sample(words: &str, input: &str) -> Outcome {
    with_spec(words, &yaml("sample.yaml"), input)
}

fn built_in(words: &str) -> Outcome {
    run(words.split(' '), "")
}

#[test]
fn check_tells_errors_from_warnings() {
    assert_eq!(
        on_sample("check --deny-warnings", "").expect(0).stdout,
        "15 ops, 0 warnings\n"
    );
    with_spec(
        "check --deny-warnings",
        &workspace().join("yaml/catalog.yaml"),
        "",
    )
    .expect(0);
    assert!(
        with_spec("check", &yaml("slipped"), "")
            .expect(0)
            .stderr
            .contains("ops.yaml:2:21: ")
    );
    with_spec("check --deny-warnings", &yaml("slipped"), "").expect(1);
    let faults = with_spec("check --json", &yaml("faulty.yaml"), "")
        .expect(1)
        .json_lines();
    assert_eq!(
        faults
            .iter()
            .map(|fault| &fault["place"]["line"])
            .collect::<Vec<_>>(),
        [2, 4]
    );
}

#[test]
fn a_faulty_set_gives_no_output() {
    let folder = tempfile::tempdir().unwrap();
    let doc = format!("doc --out {}", folder.path().join("new").display());
    for words in [
        "check",
        "list --json",
        "show blend",
        "map blend",
        "grad --json",
        "stub blend",
        &doc,
    ] {
        for spec in ["faulty.yaml", "broken.yaml", "absent.yaml"] {
            let outcome = with_spec(words, &yaml(spec), "").expect(1);
            assert!(
                outcome.stdout.is_empty()
                    && outcome.stderr.contains(spec)
                    && !outcome.stderr.contains('\x1b')
            );
        }
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
}

#[test]
fn wrong_usage_is_status_two() {
    for words in [
        "map",
        "map scale --input X=lumpy",
        "kernels --spec x",
        "grad",
        "frobnicate",
    ] {
        built_in(words).expect(2);
    }
}

#[test]
fn list_and_show_describe_the_saved_form() {
    let expected = json!({
        "op": "clip", "from_yaml": true, "version": 0, "extra_attrs": {},
        "inputs": [{"name": "x"}, {"name": "Min", "dispensable": true}], "outputs": [{"name": "out"}],
        "attrs": [{"name": "min", "type": "FLOAT"}, {"name": "max", "type": "FLOAT", "default": 6.0, "support_tensor": true}],
    });
    assert!(
        on_sample("list --json", "")
            .json_lines()
            .contains(&expected)
    );
    assert!(
        on_sample("show reshape", "")
            .stdout
            .contains("saved as `reshape2`")
    );
    assert!(
        on_sample("show add", "")
            .stderr
            .contains("ask for `elementwise_add`")
    );
    assert!(
        on_sample("show rehsape2", "")
            .expect(1)
            .stderr
            .contains("did you mean `reshape2`")
    );
}

#[test]
fn map_answers_on_the_command_line() {
    let mapped = on_sample(
        "map reshape2 --input X --input ShapeTensor --input ShapeTensor",
        "",
    );
    assert_eq!(mapped.stdout, "reshape(X; ShapeTensor) -> Out, XShape\n");
    assert_eq!(
        on_sample("map scale --input X=sparse_coo --json", "").json_lines(),
        [json!({"kernel": null})]
    );
    assert!(
        on_sample("map scale --input ScaleTensor", "")
            .expect(1)
            .stderr
            .contains("lacks the input `X`")
    );
    assert!(
        on_sample("map scale --input x", "")
            .expect(1)
            .stderr
            .contains("no input `x`")
    );
    assert!(
        on_sample("map elementwise_add", "")
            .expect(1)
            .stderr
            .contains("#[arg_map(")
    );
}

#[test]
fn a_faulty_request_gets_an_error_and_the_rest_go_on() {
    let good = r#"{"op": "concat", "inputs": {"x": ["dense", "dense"]}}"#;
    let faulty = [
        (r#"{"op": "concta"}"#, "did you mean"),
        (r#"{"op": "concat"}"#, "lacks the input `x`"),
        (r#"{"op": "concat", "inputs": {"x": ["lumpy"]}}"#, "`lumpy`"),
        (
            r#"{"op": "concat", "inputs": {"x": ["dense"]}, "attrs": {"axis": {"STRING": "a"}}}"#,
            "STRING",
        ),
        (
            r#"{"op": "concat", "attrs": {"axis": {"INT": 1e30}}}"#,
            "attribute `axis`",
        ),
        (r#"{"op": "concat", "input": {}}"#, "`input`"),
        ("{", "not JSON"),
        ("7", "object"),
    ];
    let lines: String = faulty
        .iter()
        .map(|(line, _)| format!("{line}\r\n"))
        .collect();
    let answers = on_sample("map --json", &format!("\u{feff}{lines}\n{good}"))
        .expect(1)
        .json_lines();
    for (answer, (_, words)) in answers.iter().zip(faulty) {
        assert!(
            answer["error"].as_str().unwrap().contains(words),
            "{answer}"
        );
    }
    assert_eq!(
        answers[faulty.len()..],
        [json!({"kernel": "concat", "inputs": ["x"], "attrs": ["axis"], "outputs": ["out"]})]
    );
}

#[test]
fn grad_prints_the_gradient_ops() {
    let line = json!({"forward": {"op": "scale", "inputs": {"X": ["x"]}, "outputs": {"Out": ["y"]}, "attrs": {"scale": {"FLOAT": 2.0}}}});
    let expected = json!([{
        "op": "scale", "inputs": {"X": ["y@GRAD"]}, "outputs": {"Out": ["x@GRAD"]},
        "attrs": {"scale": {"FLOAT": 2.0}, "bias": {"FLOAT": 0.0}},
    }]);
    assert_eq!(
        on_sample("grad --json", &line.to_string())
            .expect(0)
            .json_lines(),
        [expected]
    );
}

#[test]
fn doc_touches_only_what_changed() {
    let folder = tempfile::tempdir().unwrap();
    let (spec, out) = (folder.path().join("ops.yaml"), folder.path().join("out"));
    let doc = || {
        with_spec(&format!("doc --out {}", out.display()), &spec, "")
            .expect(0)
            .stdout
    };
    let sample = fs::read_to_string(yaml("sample.yaml")).unwrap();
    fs::write(&spec, &sample).unwrap();
    assert_eq!(doc(), "15 ops, 16 files written\n");
    let page = fs::read_to_string(out.join("ops/match.md")).unwrap();
    assert!(
        page.contains(r"\<b\>\[link\](http\://example.com)\</b\>")
            && !page.contains("\n    ")
            && !page.contains("```"),
        "{page}"
    );

    let modified = || {
        fs::metadata(out.join("ops/scale.md"))
            .unwrap()
            .modified()
            .unwrap()
    };
    let before = modified();
    fs::write(out.join("ops/notes.md"), "mine").unwrap();
    fs::write(&spec, sample.replace("op: cast", "op: convert")).unwrap();
    assert_eq!(
        (doc().as_str(), modified()),
        ("15 ops, 2 files written\n", before)
    );
    assert!(!out.join("ops/cast.md").exists() && out.join("ops/notes.md").exists());
}

#[test]
fn stubs_compile() {
    let (kernels, notes) = compile_stubs("sample-stubs", &yaml("sample.yaml"));
    assert!(
        kernels == 16 && notes.contains("op `attributes` declares no kernel"),
        "{kernels} {notes}"
    );
    on_sample("stub attributes", "").expect(1);
}

#[test]
fn kernels_and_backends_are_listed() {
    let kernels = built_in("kernels").expect(0).stdout;
    let (served, without) = kernels.split_once("with no kernel:").unwrap();
    assert!(
        served
            .lines()
            .any(|line| line.starts_with("matmul_v2 ") && line.contains("cpu"))
            && without.contains("while\n")
            && without.contains("lerp (runs by its decomposition)")
    );
    assert!(
        built_in("backends")
            .expect(0)
            .stdout
            .lines()
            .any(|line| line.starts_with("cpu ") && line.ends_with(": on"))
    );
}

#[test]
fn the_json_schema_and_completions_are_printed() {
    let schema: serde_json::Value = built_in("schema").expect(0).stdout.parse().unwrap();
    assert_eq!(
        schema["definitions"]["op"]["required"],
        json!(["op", "args"])
    );
    assert!(
        built_in("completions bash")
            .expect(0)
            .stdout
            .contains("--deny-warnings")
    );
}

#[test]
fn a_closed_pipe_is_no_fault() {
    for words in ["list --json", "completions zsh", "kernels"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = Command::new(env!("CARGO_BIN_EXE_opreg"))
            .args(words.split(' '))
            .stdout(writer)
            .stderr(Stdio::piped())
            .output()
            .unwrap();
        assert!(
            output.status.success() && output.stderr.is_empty(),
            "{output:?}"
        );
    }
}

#[test]
fn harmless_and_only_reach_the_json() {
    let spec = yaml("limited.yaml");
    let shown = &with_spec("show blur --json", &spec, "")
        .expect(0)
        .json_lines()[0];
    let only = serde_json::json!({
        "Residual": [], "level": [], "gain": [1.0], "mode": ["near", "far"], "is_test": [true],
        "fuse": [""], "scales": [[1.0]],
    });
    assert_eq!(
        (&shown["harmless"], &shown["only"]),
        (&["seed"].into(), &only)
    );
    let request = r#"{"op": "blur", "inputs": {"X": ["dense"]}}"#;
    let answer = with_spec("map --json", &spec, request).expect(1).stdout;
    assert!(
        answer.contains("`is_test` is false, but only true"),
        "{answer}"
    );
}

#[test]
fn map_takes_a_supported_value_where_only_refuses_the_default() {
    let map = |words| with_spec(words, &yaml("limited.yaml"), "");
    assert_eq!(map("map blur").expect(0).stdout, "blur(X) -> out\n");
    let refusal = map("map blur --input X --input Residual").expect(1).stderr;
    assert!(refusal.contains("`Residual` is not supported"), "{refusal}");
}

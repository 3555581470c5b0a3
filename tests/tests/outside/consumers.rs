use crate::{REGISTRY, with_registry};
use op_tests::{Outside, workspace};

#[test]
fn editing_any_file_that_was_read_rebuilds_the_crate() {
    let outside = with_registry("rebuilt");
    outside.write("yaml/all.yaml", "- include: sample.yaml").write(
        "src/main.rs",
        r#"#![deny(warnings)]
        #[op_registry::ops("yaml/all.yaml", only(conv))] mod nn {}
        #[derive(op_registry::Op)] #[op(name = "add", spec = "yaml/sample.yaml")] struct Add { axis: i32 }
        fn main() -> op_registry::Result<()> {
            let (conv, add) = (op_registry::SavedOp::new("conv"), op_registry::SavedOp::new("elementwise_add"));
            Ok(print!("{} {}", nn::Conv::view(&conv)?.groups()?, Add::read(&add)?.axis))
        }"#,
    );
    assert_eq!(outside.succeed("run"), "1 -1");
    outside
        .edit("yaml/sample.yaml", "int groups = 1", "int groups = 4")
        .edit("yaml/sample.yaml", "axis = -1", "axis = 2");
    assert_eq!(outside.succeed("run"), "4 2");
}

#[test]
fn the_macros_work_under_another_name() {
    let dependency = format!(
        "reg = {{ package = \"op-registry\", path = {:?} }}",
        workspace().join("op-registry")
    );
    let outside = Outside::with_dependencies("renamed", &dependency);
    let example =
        std::fs::read_to_string(workspace().join("op-registry/examples/quickstart.rs")).unwrap();
    let more = r#"
        #[derive(reg::Op)] #[op(name = "stretch", spec = "examples/quickstart.yaml")] struct Own { gain: Scalar, bias: f32 }
        #[derive(Debug, reg::DialectType)] #[dialect_type("own.unit")] struct Unit;
        #[reg::arg_map(Own)] fn own(_: reg::View) -> Result<reg::Mapping> { Ok(signature!(stretch(X; gain, bias) -> Out)) }"#;
    outside.copy(
        &workspace().join("op-registry/examples/quickstart.yaml"),
        "examples/quickstart.yaml",
    );
    outside.write(
        "src/main.rs",
        format!(
            "#![deny(warnings)] #![allow(dead_code)]\n{}{more}",
            example.replace("op_registry", "reg")
        ),
    );
    assert!(outside.succeed("run").contains("[3.0, 6.0]"));
    outside.edit(
        "Cargo.toml",
        "[dependencies]",
        "[dependencies]\nreg.workspace = true\n[workspace.dependencies]",
    );
    assert!(outside.succeed("run").contains("[3.0, 6.0]"));
}

#[test]
fn text_from_yaml_stays_text_in_rustdoc() {
    let outside = with_registry("documented");
    outside.write("src/lib.rs", "//! Ops.\n#![deny(warnings, missing_docs)]\n/// Ops.\n#[op_registry::ops(\"yaml/sample.yaml\")] pub mod nn {}");
    assert!(outside.succeed("test --doc").contains("running 0 tests"));
    outside.succeed("doc --no-deps");
    let page = |name| {
        std::fs::read_to_string(
            outside.path(&format!("../target/doc/documented/nn/struct.{name}.html")),
        )
        .unwrap()
    };
    assert!(
        page("Match").contains("&lt;b&gt;[link](http://example.com)&lt;/b&gt;")
            && !page("Match").contains("href=\"http://example")
    );
    assert!(
        page("Conv")
            .contains("one of <code>EXPLICIT</code>, <code>SAME</code>, <code>VALID</code>")
    );
}

#[test]
fn a_clash_names_both_places_and_is_never_settled() {
    let outside = with_registry("clashing");
    outside.write("yaml/other.yaml", "- {op: clip, args: (Tensor x)}");
    let clashes = [
        (
            "schemas",
            r#"#[ops("yaml/other.yaml")] mod second {}"#,
            "schemas for the op `clip`",
        ),
        (
            "mappings",
            "#[arg_map(nn::Add)] fn second(_: View) -> Result<Mapping> { todo!() }",
            "argument maps for the op `add`",
        ),
        (
            "kernels",
            "#[kernel(nn::LegacyAdd, backend = Cpu)] fn second(x: &Any) -> Any { todo!() }",
            "kernels `legacy_add` for cpu<X86",
        ),
    ];
    let shared = include_str!("ui/common/mod.rs").to_owned()
        + "#[arg_map(nn::Add)] fn first(_: View) -> Result<Mapping> { todo!() }
           #[kernel(nn::LegacyAdd, backend = Cpu)] fn first(x: &Any) -> Any { todo!() }
           fn main() { print!(\"{}\", Registry::try_global().err().unwrap()); Registry::global(); }\n";
    for (name, second, words) in clashes {
        outside.write(&format!("src/bin/{name}.rs"), shared.clone() + second);
        let output = outside.cargo(&format!("run --bin {name}"));
        let (error, panic) = (
            String::from_utf8_lossy(&output.stdout),
            String::from_utf8_lossy(&output.stderr),
        );
        assert!(
            error.contains(words) && error.matches(&format!("at src/bin/{name}.rs:")).count() == 2,
            "{error}{panic}"
        );
        assert!(!output.status.success() && panic.contains(&*error));
    }
}

#[test]
#[ignore = "builds op-cpu twice more"]
fn a_vendors_backend_and_op_run_beside_ours() {
    let outside = Outside::new(
        "vendor",
        &[
            REGISTRY,
            ("op-catalog", "ops/catalog"),
            ("op-cpu", "ops/cpu"),
        ],
    );
    outside.edit(
        "Cargo.toml",
        "[profile.dev]",
        "[profile.release]\nlto = true\n[profile.dev]",
    );
    outside.copy(&workspace().join("tests/tests/outside/vendor"), "src");
    for command in ["run", "run --release"] {
        assert_eq!(
            outside.succeed(command),
            "cpu npu\n[0.0, 2.0]\n[0, 3]\n[-2, 6]\n"
        );
    }
}

#[test]
#[ignore = "checks op-cpu once more"]
fn renaming_an_attribute_stops_the_build_at_the_kernel() {
    let outside = Outside::new("renamed-attribute", &[]);
    for path in [
        "Cargo.toml",
        "README.md",
        "yaml",
        "op-macros",
        "op-registry",
        "ops",
    ] {
        outside.copy(&workspace().join(path), path);
    }
    let members = std::fs::read_to_string(outside.path("Cargo.toml")).unwrap();
    let (head, rest) = members.split_once("members = [").unwrap();
    outside.write(
        "Cargo.toml",
        format!(
            "{head}members = [\"ops/cpu\"]{}",
            rest.split_once(']').unwrap().1
        ),
    );
    let files = std::fs::read_dir(outside.path("ops/catalog/yaml"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    for path in files.filter(|path| path.is_file()) {
        std::fs::write(
            &path,
            std::fs::read_to_string(&path)
                .unwrap()
                .replace("descending", "largest_first"),
        )
        .unwrap();
    }
    let first = outside.messages().remove(0);
    assert!(
        first.file.starts_with("ops/cpu/src") && first.excerpt.contains("descending"),
        "{first:#?}"
    );
    assert!(
        first
            .text
            .contains("no argument `descending`; it declares `largest_first` here"),
        "{first:#?}"
    );
}

#[test]
fn a_program_without_an_importer_is_told_what_to_add() {
    let outside = Outside::new("no_importer", &crate::manual::CRATES[..3]);
    let main = r#"fn main() {
        for path in ["m", "m/inference.json"] {
            println!("{}", op_model::Graph::load(path).err().unwrap());
        }
    }"#;
    outside
        .write("m/inference.json", "{}")
        .write("src/main.rs", main);
    let advice = "use op_catalog as _;";
    assert_eq!(outside.succeed("run").matches(advice).count(), 2);
    outside.write("src/main.rs", format!("{advice}\n{main}"));
    assert!(!outside.succeed("run").contains(advice));
}

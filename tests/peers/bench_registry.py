"""Times the registry and its macros beside their peers, and prints each ratio.

    bench_registry.py [mapping | generator | macros | commands | build | start | scaling]...

It needs $OPREG (a release build), $PADDLE2_PYTHON, PyYAML, GNU time and the reference data.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import yaml

WORKSPACE = Path(__file__).resolve().parents[2]
REFERENCE = Path(os.environ.get("OPREG_REFERENCE", WORKSPACE.parent / "shared"))
PADDLE_YAML = REFERENCE / "paddle/2.6.2/yaml"
OPREG = os.environ["OPREG"]
REGISTRY = f'op-registry = {{ path = "{WORKSPACE}/op-registry" }}'
SERDE = 'serde = { version = "1", features = ["derive"] }'
# Paddle's generator is not installed with Paddle. These are its measured multiples of
# `yaml.safe_load` on the same files: to validate, and then to generate too.
VALIDATE, GENERATE = 5.6, 11.1

Command = Sequence[str | Path]


def seconds(command: Command, folder: Path = WORKSPACE) -> float:
    start = time.perf_counter()
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return time.perf_counter() - start


def peak_mib(command: Command, folder: Path = WORKSPACE) -> float:
    timed = ["time", "-f", "%M", *map(str, command)]
    done = subprocess.run(timed, cwd=folder, check=True, capture_output=True)
    return int(done.stderr.splitlines()[-1]) / 1024


def package(folder: Path, dependencies: str, files: dict[str, str]) -> Path:
    manifest = '[workspace]\n[package]\nname = "bench"\nedition = "2024"\n'
    files = {"Cargo.toml": f"{manifest}[dependencies]\n{dependencies}\n", **files}
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    shutil.copy(WORKSPACE / "Cargo.lock", folder)
    return folder


def cargo(*arguments: str) -> list[str]:
    return ["cargo", "--offline", "--quiet", *arguments]


def from_scratch(folder: Path, verb: str) -> float:
    """The time for this package alone, with nothing of it cached."""
    seconds(cargo(verb), folder)
    seconds(cargo("clean", "-p", "bench"), folder)
    return seconds(cargo(verb), folder)


def op_set(count: int, gradients: bool = False) -> str:
    entry = """- op: op@
  args: (Tensor x, Tensor y, float alpha = 0.5, int axis = -1, bool flag = false)
  output: Tensor(out)
  infer_meta: {func: Shape@, param: [x]}
  kernel: {func: op@}
"""
    if gradients:
        entry += "  backward: {backward_op: op@_grad, args: (Tensor out_grad), output: Tensor(x_grad)}\n"
    return "".join(entry.replace("@", str(index)) for index in range(count))


def program(path: str | Path, op: str) -> str:
    lookup = f'assert!(op_registry::Registry::global().get("{op}").is_some());'
    return f'#[op_registry::ops("{path}")] mod nn {{}}\nfn main() {{ {lookup} }}\n'


def mapping(_: Path) -> None:
    def answer(command: Command, text: str) -> str:
        done = subprocess.run(
            command,
            input=text,
            text=True,
            capture_output=True,
            cwd=WORKSPACE,
            check=False,
        )
        return done.stdout

    bench = cargo("bench", "-p", "op-tests", "--bench", "mapping")
    probe: Command = [
        os.environ["PADDLE2_PYTHON"],
        REFERENCE / "tools/probe.py",
        "time",
    ]
    print(
        f"{'ns per op':32}{'Paddle':>8}{'by name':>9}{'ratio':>7}{'handle':>8}{'ratio':>7}"
    )
    for path in sorted(REFERENCE.glob("models/*/signatures.jsonl")):
        lines = path.read_text().splitlines(keepends=True)
        from_yaml = answer(
            [OPREG, "map", "--json", "--spec", PADDLE_YAML], "".join(lines)
        )
        pairs = zip(lines, from_yaml.splitlines(), strict=True)
        generated = [
            line for line, mapped in pairs if "error" not in json.loads(mapped)
        ]
        for which, chosen in (("generated", generated), ("all", lines)):
            name, handle = map(float, answer(bench, "".join(chosen)).split())
            paddle = float(answer(probe, "".join(chosen)).split()[0])
            title = f"{path.parent.name}, {which} ({len(chosen)})"
            print(
                f"{title:32}{paddle:8.1f}{name:9.1f}{paddle / name:7.1f}{handle:8.1f}{paddle / handle:7.1f}"
            )


def generator(scratch: Path) -> None:
    def load() -> float:
        start = time.perf_counter()
        for path in PADDLE_YAML.glob("*.yaml"):
            yaml.safe_load(path.read_text())
        return time.perf_counter() - start

    def rebuild(round_: int) -> float:
        text = (PADDLE_YAML / "ops.yaml").read_text()
        edited = text.replace("float alpha = 1.0", f"float alpha = 1.0{round_}", 1)
        (scratch / "yaml/ops.yaml").write_text(edited)
        return seconds(cargo("build"), scratch)

    files = {f"yaml/{path.name}": path.read_text() for path in PADDLE_YAML.iterdir()}
    package(scratch, REGISTRY, {"src/main.rs": program("yaml", "scale"), **files})
    unit = min(load() for _ in range(3))
    check = min(seconds([OPREG, "check", "--spec", PADDLE_YAML]) for _ in range(20))
    rebuilt = min(rebuild(round_) for round_ in range(1, 6))
    for what, ours, peer in (
        ("check", check, VALIDATE),
        ("rebuild", rebuilt, GENERATE),
    ):
        print(
            f"{what} 2.6.2: {ours:.3f} s, Paddle {peer * unit:.1f} s: {peer * unit / ours:.0f} times as fast"
        )


BACKEND = """#![allow(unused)] use op_registry::*;
    #[derive(Clone)] pub struct T;
    impl AnyTensor for T { fn describe(&self) -> String { String::new() } }
    pub struct B;
    impl Backend for B { type Tensor = T; type Context = ();
        const NAME: &str = "b"; const VERSION: &str = "1"; }
    impl LoweringTarget for B { type Tensor = T; type Context = (); const NAME: &str = "b"; }
"""
ATTRS = "alpha: f32, axis: i32, flag: bool"
FUNCTION = f"pub fn op@(x: &T, y: &T, {ATTRS}) -> T {{ T }}"
STRUCT = f"#[derive(Debug)] pub struct S@ {{ x: u8, y: u8, {ATTRS} }}"
# Each macro, and an item to put it on. `@` is the item's number.
MACROS = [
    ("#[derive(serde::Deserialize)]", STRUCT),
    ("#[kernel(nn::Op@, backend = B)]", FUNCTION),
    ("#[lowering(nn::Op@, target = B)]", FUNCTION),
    (
        "#[infer_meta(nn::Op@)]",
        "pub fn op@(x: &TensorMeta) -> TensorMeta { x.clone() }",
    ),
    (
        "#[arg_map(nn::Op@)]",
        "fn op@(op: nn::Op@) -> Result<Mapping> { Ok(signature!(op@(x, y; alpha, axis, flag) -> out)) }",
    ),
    (
        '#[derive(Op)] #[op(name = "op@", spec = "nn/ops.yaml")]',
        f"pub struct S@ {{ {ATTRS} }}",
    ),
    ('#[derive(DialectType)] #[dialect_type("d.s@")]', STRUCT.replace("f32", "i64")),
]


def macros(scratch: Path) -> None:
    ops = {
        "nn/Cargo.toml": f'[package]\nname = "nn"\nedition = "2024"\n[dependencies]\n{REGISTRY}',
        "nn/src/lib.rs": '#[op_registry::ops("ops.yaml")] mod all {}\npub use all::*;',
        "nn/ops.yaml": op_set(500),
    }
    bare = "macro_rules! signature { ($($any:tt)*) => { Mapping::NO_KERNEL } }\n"

    def check(item: str, count: int) -> float:
        items = [item.replace("@", str(index)) for index in range(count)]
        dependencies = f'{REGISTRY}\n{SERDE}\nnn = {{ path = "nn" }}'
        package(
            scratch,
            dependencies,
            {"src/lib.rs": BACKEND + bare + "\n".join(items), **ops},
        )
        return min(from_scratch(scratch, "check") for _ in range(2))

    for count in (50, 500):
        added = [
            check(mark + item, count) - check(item, count) for mark, item in MACROS
        ]
        for (mark, _), extra in zip(MACROS, added, strict=True):
            print(
                f"{count} times {mark[:30]:30} adds {extra:.2f} s to a check: {extra / added[0]:.2f} of serde's"
            )


def commands(scratch: Path) -> None:
    def milliseconds(words: str, count: int) -> float:
        spec = scratch / f"{count}.yaml"
        spec.write_text(op_set(count, gradients="grad" in words))
        slots = {
            "inputs": {"x": ["dense"], "y": ["dense"]},
            "outputs": {"out": ["dense"]},
        }
        ops = [{"op": f"op{index}", **slots} for index in range(count)]
        lines = [json.dumps({"forward": op} if "grad" in words else op) for op in ops]
        command = [OPREG, *words.replace("SET", str(spec)).split()]
        times = []
        for _ in range(3):
            shutil.rmtree(scratch / "out", ignore_errors=True)
            begun = time.perf_counter()
            subprocess.run(
                command,
                input="\n".join(lines).encode(),
                cwd=scratch,
                check=True,
                capture_output=True,
            )
            times.append(time.perf_counter() - begun)
        return min(times) * 1e3

    on_a_set = [
        "check",
        "list --json",
        "show op1",
        "map op1",
        "stub op1",
        "map --json",
        "grad --json",
        "doc --out out",
    ]
    for words in [*(f"{words} --spec SET" for words in on_a_set), "diff SET SET"]:
        print(
            f"{words:26} {milliseconds(words, 10):6.1f} ms for 10 ops, {milliseconds(words, 10_000):6.0f} ms for 10,000"
        )
    for words in ("list", "kernels", "backends", "schema", "completions bash"):
        print(f"{words:26} {milliseconds(words, 0):6.1f} ms")


def build(scratch: Path) -> None:
    def clean(name: str, dependencies: str, files: dict[str, str]) -> float:
        folder = package(scratch / name, dependencies, files)
        shutil.rmtree(folder / "target", ignore_errors=True)
        return seconds(cargo("build"), folder)

    ten = {"src/main.rs": program("ops.yaml", "op1"), "ops.yaml": op_set(10)}
    derived = {
        "src/main.rs": "#[derive(serde::Deserialize)] pub struct S { pub a: i32 }\nfn main() {}"
    }
    rounds = [
        (clean("ops", REGISTRY, ten), clean("serde", SERDE, derived)) for _ in range(3)
    ]
    ours, peer = (min(times) for times in zip(*rounds, strict=True))
    print(
        f"clean build with ten ops: {ours:.1f} s, with serde's derive {peer:.1f} s: {ours / peer:.2f} times as long"
    )


def start(scratch: Path) -> None:
    def launch(name: str) -> float:
        path = str(scratch / "target/release" / name)
        begun = time.perf_counter()
        os.waitpid(os.posix_spawn(path, [path], {}), 0)
        return (time.perf_counter() - begun) * 1e6

    files = {
        "src/bin/full.rs": program(PADDLE_YAML, "scale"),
        "src/bin/empty.rs": "fn main() {}",
    }
    seconds(cargo("build", "--release"), package(scratch, REGISTRY, files))
    rounds = [(launch("full"), launch("empty")) for _ in range(1000)]
    ours, peer = (sorted(times)[500] for times in zip(*rounds, strict=True))
    print(
        f"start and one look-up in 2.6.2: {ours:.0f} us, an empty program {peer:.0f} us: {ours / peer:.2f} times as long"
    )


def scaling(scratch: Path) -> None:
    def costs(count: int) -> list[float]:
        package(
            scratch,
            REGISTRY,
            {"src/main.rs": program("ops.yaml", "op1"), "ops.yaml": op_set(count)},
        )
        check: Command = [OPREG, "check", "--spec", scratch / "ops.yaml"]
        compile_time = min(from_scratch(scratch, "build") for _ in range(2))
        seconds(cargo("clean", "-p", "bench"), scratch)
        return [
            min(seconds(check) for _ in range(9)),
            peak_mib(check),
            compile_time,
            peak_mib(cargo("build"), scratch),
        ]

    titles = ("check, s", "check, MiB", "compile, s", "compile, MiB")
    for title, small, large in zip(titles, costs(1000), costs(10_000), strict=True):
        print(
            f"{title}: {small:.3f} for 1,000 ops, {large:.3f} for 10,000: {large / small:.1f} times"
        )


def main() -> None:
    parts: list[Callable[[Path], None]] = [
        mapping,
        generator,
        macros,
        commands,
        build,
        start,
        scaling,
    ]
    by_name = {part.__name__: part for part in parts}
    for name in sys.argv[1:] or by_name:
        with tempfile.TemporaryDirectory() as scratch:
            by_name[name](Path(scratch))


if __name__ == "__main__":
    main()

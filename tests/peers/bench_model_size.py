"""Times each command on graphs of 10,000 and 100,000 ops, and takes its peak memory.

    bench_model_size.py [FOLDER]

It needs Paddle 2's Python, for the protobuf classes, and GNU time. FOLDER keeps the programs.
"""

import json
import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from paddle.base.proto import framework_pb2 as pb

SIZES = (10_000, 100_000)


def pdmodel(count: int) -> bytes:
    """A chain of `scale` and `elementwise_add`, each sum also reading a far earlier result."""
    program = pb.ProgramDesc()
    block = program.blocks.add(idx=0, parent_idx=-1)

    def add(name: str, inputs: dict[str, str], output: str) -> Any:
        op = block.ops.add(type=name)
        for slot, variable in inputs.items():
            op.inputs.add(parameter=slot, arguments=[variable])
        op.outputs.add(parameter="Out", arguments=[output])
        return op

    block.vars.add(name="feed").type.type = pb.VarType.FEED_MINIBATCH
    block.vars.add(name="fetch").type.type = pb.VarType.FETCH_LIST
    for index in range(count + 1):
        kind = block.vars.add(name=f"v{index}").type
        kind.type = pb.VarType.LOD_TENSOR
        kind.lod_tensor.tensor.data_type = pb.VarType.FP32
        kind.lod_tensor.tensor.dims.append(4)
    add("feed", {"X": "feed"}, "v0").attrs.add(name="col", type=pb.INT, i=0)
    for index in range(count):
        x, out = f"v{index}", f"v{index + 1}"
        if index % 2:
            add("elementwise_add", {"X": x, "Y": f"v{index // 2}"}, out)
        else:
            add("scale", {"X": x}, out).attrs.add(name="scale", type=pb.FLOAT, f=0.5)
    add("fetch", {"X": f"v{count}"}, "fetch").attrs.add(name="col", type=pb.INT, i=0)
    return bytes(program.SerializeToString())


def inference_json(count: int) -> bytes:
    """The same chain, with `tanh` for `scale`."""
    tensor = {"#": "0.t_dtensor", "D": [{"#": "0.t_f32"}, [4], "NCHW", [], 0]}

    def op(name: str, operands: list[int], result: int, *attrs: Any) -> Any:
        inputs, outputs = [{"%": it} for it in operands], [{"%": result, "TT": tensor}]
        return {"#": name, "A": attrs, "I": inputs, "O": outputs, "OA": []}

    ops = [op("1.data", [], 1, {"N": "name", "AT": {"#": "0.a_str", "D": "v0"}})]
    for x in range(1, count + 1):
        ops.append(
            op("1.tanh", [x], x + 1) if x % 2 else op("1.add", [x, x // 2], x + 1)
        )
    ops.append(
        op(
            "1.fetch",
            [count + 1],
            count + 2,
            {"N": "col", "AT": {"#": "0.a_i32", "D": 0}},
        )
    )
    program = {"regions": [{"blocks": [{"args": [], "ops": ops}]}]}
    return json.dumps(
        {"base_code": {"magic": "pir", "version": 4}, "program": program}
    ).encode()


def processor_time() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(arguments: list[str], folder: Path) -> tuple[float, float]:
    """The least processor time of several runs in milliseconds, and the peak MiB."""
    command = [os.environ["OPREG"], *arguments]
    times = []
    for _ in range(9):
        start = processor_time()
        subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
        times.append(processor_time() - start)
    # A child's own count starts from this interpreter's size, so a small program must start it.
    report = folder / "peak"
    timed = ["time", "-f", "%M", "-o", str(report), *command]
    subprocess.run(timed, stdout=subprocess.DEVNULL, check=True)
    return min(times) * 1e3, int(report.read_text()) / 1024


def main(folder: Path) -> None:
    np.save(folder / "x.npy", np.ones(4, np.float32))
    run = ["run", "--input", f"v0={folder / 'x.npy'}", "--out", str(folder / "out")]
    commands = [
        ["inspect"],
        *(["inspect", f"--{it}"] for it in ("json", "mlir", "dot")),
        run,
        ["onnx", "-o", str(folder / "out.onnx")],
        ["opt", "-o", str(folder / "out.mlir")],
    ]
    for suffix, make in (("pdmodel", pdmodel), ("json", inference_json)):
        programs = [folder / f"ops_{size}.{suffix}" for size in SIZES]
        for program, size in zip(programs, SIZES, strict=True):
            program.write_bytes(make(size))
        for command in commands:
            small, large = (measure([*command, str(it)], folder) for it in programs)
            name = " ".join(command) if command[0] == "inspect" else command[0]
            figures = [
                f"{a:7.1f} to {b:6.1f} {unit} ({b / a:4.1f} times)"
                for a, b, unit in zip(small, large, ("ms", "MiB"), strict=True)
            ]
            print(f".{suffix:8}{name:15}", *figures)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1] if len(sys.argv) > 1 else scratch))

"""Times `opreg onnx` beside paddle2onnx and p2o, as whole processes, and prints the ratios.

    bench_onnx.py

It needs $OPREG (a release build), $PADDLE2_PYTHON with paddle2onnx, $PADDLE3_PYTHON, $P2O (the
command of the crate p2o), GNU time and the reference data.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from seed_run_models import REFERENCE

Command = list[str | Path]


def seconds(command: Command, out: Path) -> float:
    # Freeing the last result is the file system's work, not a converter's.
    out.unlink(missing_ok=True)
    start = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - start


def peak_mib(command: Command) -> float:
    # A child of this process would start with Python's own peak.
    done = subprocess.run(
        ["time", "-f", "%M", *command], check=True, capture_output=True
    )
    return int(done.stderr.splitlines()[-1]) / 1024


def compare(title: str, ours: Command, peer: Command, out: Path) -> None:
    rounds = [(seconds(ours, out), seconds(peer, out)) for _ in range(10)]
    our_time, peer_time = (min(times) * 1e3 for times in zip(*rounds))
    our_memory, peer_memory = peak_mib(ours), peak_mib(peer)
    print(
        f"{title}: {our_time:.1f} ms and {our_memory:.1f} MiB, against {peer_time:.0f} ms and "
        f"{peer_memory:.0f} MiB: {peer_time / our_time:.1f} times as fast, "
        f"in 1/{peer_memory / our_memory:.1f} of the memory"
    )


def main() -> None:
    if len(sys.argv) > 1:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(scratch, "model.onnx")
        opreg: Command = [os.environ["OPREG"], "onnx", "-o", out, "--opset", "16"]
        paddle2onnx = Path(os.environ["PADDLE2_PYTHON"]).with_name("paddle2onnx")
        for name in ("ppocr_v3_det", "ppocr_v2_cls"):
            model = REFERENCE / "models" / name
            peer: Command = [paddle2onnx, "--model_dir", model, "--save_file", out]
            peer += ["--model_filename", "inference.pdmodel", "--opset_version", "16"]
            peer += ["--params_filename", "inference.pdiparams"]
            compare(f"{name} beside paddle2onnx", [*opreg, model], peer, out)

        names = ["mobilenet_v3_small", "resnet18"]
        exporter = Path(__file__).with_name("export_models.py")
        export: Command = [os.environ["PADDLE3_PYTHON"], exporter, scratch, *names]
        subprocess.run(export, check=True, capture_output=True)
        for name in names:
            model = Path(scratch, name)
            files: Command = [
                model / "inference.json",
                model / "inference.pdiparams",
                out,
            ]
            peer = [os.environ["P2O"], *files, "--opset", "16"]
            compare(f"{name} beside p2o", [*opreg, model], peer, out)


if __name__ == "__main__":
    main()

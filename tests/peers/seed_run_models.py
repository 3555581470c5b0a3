"""Runs each reference model with Paddle, and keeps it as a case with inputs and outputs.

    seed_run_models.py OUT [MODEL...]

A model that was published without weights gets seeded ones.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np

WORKSPACE = Path(__file__).resolve().parents[2]
REFERENCE = Path(os.environ.get("OPREG_REFERENCE", WORKSPACE.parent / "shared"))

# The shape of each input that is seeded noise. The others are files.
MODELS = {
    "lac": "",
    "picodet_layout": "image=1,3,800,608",
    "ppocr_v2_cls": "",
    "ppocr_v3_det": "",
    "ppocr_v3_rec": "x=1,3,48,320",
    "ppocr_v4_det": "x=1,3,320,416",
    "ppocr_v4_rec": "x=1,3,48,320",
    "ppocr_v5_det": "x=1,3,320,416",
    "ppocr_v5_rec": "x=1,3,48,320",
    "slanet": "x=1,3,488,488",
}


def inputs(name: str, out: Path) -> list[str]:
    if name != "lac":
        return [MODELS[name] or f"x={REFERENCE / 'models' / name / 'x.npy'}"]
    lengths = np.array([60, 23, 41, 7], dtype=np.int64)
    np.save(out / "length.npy", lengths)
    np.save(out / "token_ids.npy", np.random.default_rng(0).integers(0, 5000, (4, 60)))
    return [f"{key}={out / key}.npy" for key in ("length", "token_ids")]


def run_paddle(name: str, out: Path) -> float:
    """Makes the case in `out`, and gives Paddle's best time in milliseconds."""
    out.mkdir(parents=True, exist_ok=True)
    program = REFERENCE / "models" / name / "inference.pdmodel"
    python = os.environ["PADDLE2_PYTHON"]
    if not program.exists():
        program, python = program.with_suffix(".json"), os.environ["PADDLE3_PYTHON"]
    tool = REFERENCE / "tools" / "run_paddle.py"
    command = [python, str(tool), str(program), str(out), *inputs(name, out)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    timing = re.search(r"([\d.]+) ms per run", done.stdout)
    if timing is None:
        sys.exit(f"Paddle could not run {name}:\n{done.stderr}")
    return float(timing[1])


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    for model in sys.argv[2:] or MODELS:
        print(f"{model}: {run_paddle(model, Path(sys.argv[1], model))} ms")

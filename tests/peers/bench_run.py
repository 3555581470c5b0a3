"""Times a run of each reference model on one thread, beside Paddle, and checks its outputs.

    bench_run.py [MODEL...]

Each side reports its best of ten runs of a model that is already loaded.
"""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from check_outputs import by_run, verdict
from seed_run_models import MODELS, WORKSPACE, run_paddle

BENCH = ["cargo", "bench", "--quiet", "-p", "op-cpu", "--bench", "run"]


def run_ours(case: Path) -> float:
    printed = subprocess.check_output([*BENCH, "--", case], cwd=WORKSPACE, text=True)
    return float(printed.split()[0])


def main() -> None:
    subprocess.run([*BENCH, "--no-run"], cwd=WORKSPACE, check=True)
    print(f"{'model':16}{'ours, ms':>10}{'Paddle, ms':>12}{'ratio':>7}")
    for name in sys.argv[1:] or MODELS:
        with tempfile.TemporaryDirectory() as scratch:
            case = Path(scratch, name)
            paddle, ours = run_paddle(name, case), run_ours(case)
            outcome = verdict(partial(by_run, "cpu"), case)
            assert outcome == "right", outcome
        print(f"{name:16}{ours:10.2f}{paddle:12.2f}{paddle / ours:7.1f}", flush=True)


if __name__ == "__main__":
    main()

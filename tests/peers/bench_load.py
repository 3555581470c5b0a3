"""Times parsing each reference `.pdmodel`, beside Paddle 2.6.2 in the same run."""

import os
import subprocess
from pathlib import Path

WORKSPACE = Path(__file__).resolve().parents[2]
REFERENCE = Path(os.environ.get("OPREG_REFERENCE", WORKSPACE.parent / "shared"))


def best_times(command: list[str], programs: list[Path]) -> list[float]:
    """The milliseconds that start each line which `command` prints for the programs."""
    arguments = [*command, *map(str, programs)]
    runs = [
        subprocess.check_output(arguments, cwd=WORKSPACE, text=True) for _ in range(3)
    ]
    times = [[float(line.split()[0]) for line in run.splitlines()] for run in runs]
    return [min(column) for column in zip(*times, strict=True)]


def main() -> None:
    programs = sorted(REFERENCE.glob("models/*/*.pdmodel"))
    bench = ["cargo", "bench", "--quiet", "-p", "op-catalog", "--bench", "load", "--"]
    probe = [os.environ["PADDLE2_PYTHON"], str(REFERENCE / "tools/probe.py"), "load"]
    ours, theirs = best_times(bench, programs), best_times(probe, programs)
    print(f"{'model':16}{'ours, ms':>10}{'Paddle, ms':>12}{'ratio':>8}")
    for program, our, their in zip(programs, ours, theirs, strict=True):
        print(f"{program.parent.name:16}{our:10.3f}{their:12.3f}{their / our:8.1f}")


if __name__ == "__main__":
    main()

"""Saves random programs with their inputs and Paddle's outputs.

  python -m differential.make OUT --seeds FIRST COUNT [--pdmodel] [RECIPE...]

Seeds take the recipes in turn. A case is the folder OUT/RECIPE-SEED, as `make_op_cases.py` lays it
out, with `facts.json`. A seed whose program Paddle itself rejects gives no case.
"""

import argparse
import json
import os
import re
import shutil
import sys
import warnings
from collections import Counter
from pathlib import Path
from typing import Any

os.environ |= {"OMP_NUM_THREADS": "1", "GLOG_minloglevel": "3"}
if "--pdmodel" in sys.argv:
    os.environ["FLAGS_enable_pir_api"] = "0"

import numpy as np
import paddle
import workers

from . import recipes as _recipes  # noqa: F401
from .draw import RECIPES, Draw, Undefined, avoid


def used_inputs(d: Draw, program: Any) -> list[Any]:
    """Paddle saves no program with an input that nothing reads."""
    if paddle.base.framework.in_pir_mode():
        return [value for value in d.variables.values() if not value.use_empty()]
    ops = [op for block in program.blocks for op in block.ops]
    read = {name for op in ops for name in op.input_arg_names}
    return [value for name, value in d.variables.items() if name in read]


def export(folder: Path) -> None:
    name, seed = folder.name.split("-")
    d, executor = Draw(int(seed)), paddle.static.Executor(paddle.CPUPlace())
    main, startup = paddle.static.Program(), paddle.static.Program()
    paddle.seed(int(seed))
    with paddle.static.program_guard(main, startup), paddle.utils.unique_name.guard():
        results: Any = RECIPES[name](d)
        results = list(results) if isinstance(results, (list, tuple)) else [results]
        if main.global_block().all_parameters():
            executor.run(startup)
        paddle.static.save_inference_model(
            str(folder / "inference"),
            used_inputs(d, main),
            results,
            executor,
            program=main,
        )
    saved, names, fetches = paddle.static.load_inference_model(
        str(folder / "inference"), executor
    )
    feed = {name: d.feeds[name].copy() for name in names}
    outputs = executor.run(saved, feed=feed, fetch_list=fetches, return_numpy=False)
    for output in outputs:
        # NumPy then gets this, whatever the tensor's dtype and shape.
        is_blank = np.array(output).dtype == np.float64 and np.array(output).shape == (
            0,
        )
        avoid(
            "a result that is never written", is_blank and not output._is_initialized()
        )
    if d.facts.pop("finite", False):
        is_finite = all(np.isfinite(np.array(output)).all() for output in outputs)
        d.leaves_open("an extreme of nothing", not is_finite)
    for key in names:
        np.save(folder / f"{key}.npy", d.feeds[key])
    for index, output in enumerate(outputs):
        np.save(folder / f"expected_{index}.npy", np.array(output))
    (folder / "facts.json").write_text(json.dumps(d.facts))


def attempt(folder: Path) -> str:
    """Gives Paddle's objection, if it has one."""
    with open(os.devnull, "w") as nowhere:
        os.dup2(nowhere.fileno(), sys.stderr.fileno())
    try:
        with paddle.static.scope_guard(paddle.static.Scope()):
            export(folder)
    except Undefined as reason:
        return f"undefined: {reason}"
    except Exception as error:  # noqa: BLE001 (Paddle raises every kind)
        return f"{type(error).__name__}: {' '.join(str(error).split())[-200:]}"
    return ""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("recipes", nargs="*", default=sorted(RECIPES))
    parser.add_argument("--seeds", type=int, nargs=2, required=True)
    parser.add_argument(
        "--pdmodel", action="store_true", help="have Paddle 3 save the old format"
    )
    args = parser.parse_intermixed_args()
    warnings.simplefilter("ignore")
    # Paddle's own handler can hang after a crash.
    paddle.disable_signal_handler()
    paddle.enable_static()
    seeds = range(args.seeds[0], sum(args.seeds))
    folders = [
        args.out / f"{args.recipes[seed % len(args.recipes)]}-{seed}" for seed in seeds
    ]
    made: Counter[str] = Counter()
    objections, undefined = {}, Counter[str]()
    for folder, objection in workers.each(attempt, folders):
        name = folder.name.split("-")[0]
        if objection == "":
            made[name] += 1
        else:
            shutil.rmtree(folder, ignore_errors=True)
            objections[name] = objection or "it crashed"
            undefined.update(re.findall("^undefined: (.*)", objections[name]))
    print(f"Paddle {paddle.__version__} ran {made.total()} of {len(folders)} programs")
    for reason, count in sorted(undefined.items()):
        print(f"  {count:5} not tried: {reason}")
    for name in sorted(objections.keys() - made.keys()):
        print(f"  none of `{name}`: {objections[name][:60]}")


if __name__ == "__main__":
    main()

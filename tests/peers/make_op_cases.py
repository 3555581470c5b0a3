"""Saves each single-op program of `op_cases` with its inputs and Paddle's outputs.

    make_op_cases.py OUT [PREFIX...]

Run it with Paddle 2.6 for `inference.pdmodel`, or with Paddle 3 for `inference.json`. A case is the
folder OUT/OP-NUMBER, with the program, its weights, NAME.npy for each input, and expected_0.npy,
expected_1.npy... `facts.json` says what Paddle leaves open.
"""

import json
import shutil
import sys
import warnings
from pathlib import Path
from typing import Any

import known
import numpy as np
import paddle
from op_cases import all_cases
from op_cases.case import Case, Tensor

PADDLE3 = int(paddle.__version__.split(".")[0]) >= 3
# These outputs share the memory of an input.
ALIASES = {"MeanOut": "Mean", "VarianceOut": "Variance"}


class Program:
    """A static program that holds one op."""

    def __init__(self, case: Case) -> None:
        self.main = paddle.base.Program()
        self.block = self.main.global_block()
        self.feeds: dict[str, Any] = {}
        self.weights: dict[str, Any] = {}
        proto = paddle.base.framework.OpProtoHolder.instance().get_op_proto(case.op)
        slots = {slot.name for slot in proto.inputs}
        arguments = {key: self.declare(value) for key, value in case.arguments.items()}
        inputs = {key: value for key, value in arguments.items() if key in slots}
        attrs = {key: value for key, value in arguments.items() if key not in slots}
        outputs = {}
        for slot in proto.outputs:
            if slot.name in ALIASES:
                outputs[slot.name] = [inputs[ALIASES[slot.name]]]
            elif not (slot.dispensable and slot.extra):
                count = case.counts.get(slot.name, 1)
                outputs[slot.name] = [
                    self.result(f"{slot.name}_{i}") for i in range(count)
                ]
        self.block.append_op(type=case.op, inputs=inputs, outputs=outputs, attrs=attrs)
        fetched = case.fetch or [
            s.name for s in proto.outputs if not s.intermediate and s.name != "XShape"
        ]
        self.fetches = [variable for slot in fetched for variable in outputs[slot]]

    def result(self, name: str) -> Any:
        return self.block.create_var(name=name.lower(), dtype="float32")

    def declare(self, value: Any) -> Any:
        if isinstance(value, list):
            return [self.declare(element) for element in value]
        if not isinstance(value, Tensor):
            return value
        table, letter = (self.weights, "w") if value.stored else (self.feeds, "x")
        name = f"{letter}{len(table)}"
        table[name] = value.values
        create = self.block.create_parameter if value.stored else self.block.create_var
        return create(name=name, shape=value.declared, dtype=value.values.dtype)


def run(program: Program, main: Any, fetches: list[Any], executor: Any) -> list[Any]:
    for name, values in program.weights.items():
        paddle.static.global_scope().var(name).get_tensor().set(
            values, paddle.CPUPlace()
        )
    # An op that works in place would change the arrays that are fed.
    feed = {name: values.copy() for name, values in program.feeds.items()}
    results = executor.run(main, feed=feed, fetch_list=fetches, return_numpy=False)
    return [np.array(result) for result in results]


def export_pdmodel(case: Case, prefix: str, executor: Any) -> tuple[Program, list[Any]]:
    program = Program(case)
    results = run(program, program.main, program.fetches, executor)
    # Paddle's Python layer, not the op, declares the dtype of many outputs.
    for variable, result in zip(program.fetches, results):
        variable.desc.set_dtype(
            paddle.base.framework.convert_np_dtype_to_dtype_(result.dtype)
        )
    feeds = [program.block.var(name) for name in program.feeds]
    with paddle.static.program_guard(program.main):
        paddle.static.save_inference_model(prefix, feeds, program.fetches, executor)
    return program, results


def export_json(case: Case, prefix: str, executor: Any) -> tuple[Program, list[Any]]:
    with paddle.pir_utils.OldIrGuard():
        program = Program(case)
        paddle.static.io.prepend_feed_ops(program.main, list(program.feeds))
        paddle.static.io.append_fetch_ops(
            program.main, [v.name for v in program.fetches]
        )
    main = paddle.pir.translate_to_pir(program.main.desc)
    block = main.global_block()
    feeds, fetches = [], []
    with paddle.static.program_guard(main):
        for op in list(block.ops):
            if op.name() == "pd_op.feed":
                paddle.pir.set_insertion_point(op)
                fed = op.result(0)
                feeds.append(
                    paddle.static.data(op.attrs()["name"], fed.shape, fed.dtype)
                )
                fed.replace_all_uses_with(feeds[-1])
                paddle.pir.reset_insertion_point_to_end()
                block.remove_op(op)
            elif op.name() == "pd_op.fetch":
                fetches.append(op.operand_source(0))
                block.remove_op(op)
        results = run(program, main, fetches, executor)
        paddle.static.save_inference_model(
            prefix, feeds, fetches, executor, program=main
        )
    return program, results


def main(cases: dict[str, Case]) -> None:
    out, prefixes = Path(sys.argv[1]), tuple(sys.argv[2:]) or ("",)
    warnings.simplefilter("ignore")
    # Paddle's own handler can hang after a crash.
    paddle.disable_signal_handler()
    paddle.enable_static()
    executor = paddle.static.Executor(paddle.CPUPlace())
    export = export_json if PADDLE3 else export_pdmodel
    refused = []
    for name, case in cases.items():
        if (
            not name.startswith(prefixes)
            or PADDLE3
            and case.op in known.WRONG_IN_PADDLE3
        ):
            continue
        folder = out / name
        try:
            # The executor's cache outlives a case, so its scope must too.
            with paddle.static.scope_guard(paddle.static.global_scope().new_scope()):
                program, results = export(case, str(folder / "inference"), executor)
        except Exception as error:  # noqa: BLE001 (Paddle raises every kind)
            print(f"{name}: {' '.join(str(error).split())[-300:]}", file=sys.stderr)
            refused.append(name)
            shutil.rmtree(folder, ignore_errors=True)
            continue
        for key, values in program.feeds.items():
            np.save(folder / f"{key}.npy", values)
        for index, result in enumerate(results):
            np.save(folder / f"expected_{index}.npy", result)
        (folder / "facts.json").write_text(json.dumps(case.facts))
    dropped = known.DROPPED_BY_PADDLE3.split() if PADDLE3 else []
    expected = {name for name in dropped if name in cases and name.startswith(prefixes)}
    if surprises := expected ^ set(refused):
        sys.exit(f"Paddle refused other cases than those listed: {sorted(surprises)}")


if __name__ == "__main__":
    main(all_cases())

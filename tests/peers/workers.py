"""Runs jobs in processes that may crash, as Paddle and ONNX Runtime do on some programs."""

import multiprocessing
import os
import signal
from collections.abc import Callable, Iterator, Sequence
from multiprocessing.connection import wait
from typing import Any, TypeVar

T = TypeVar("T")
R = TypeVar("R")

SECONDS_FOR_A_JOB = 60
# Paddle's executor keeps something of every program.
JOBS_FOR_A_PROCESS = 200


def each(work: Callable[[T], R], jobs: Sequence[T]) -> Iterator[tuple[T, R | None]]:
    """Gives each job with its result, or with `None` if its process died or hung."""

    def serve(batch: list[T], pipe: Any) -> None:
        for job in batch:
            signal.alarm(SECONDS_FOR_A_JOB)
            pipe.send(work(job))
        os._exit(0)

    cores, context = len(os.sched_getaffinity(0)), multiprocessing.get_context("fork")
    size = max(1, min(JOBS_FOR_A_PROCESS, len(jobs) // cores))
    waiting = [list(jobs[at : at + size]) for at in range(0, len(jobs), size)]
    running: dict[Any, tuple[Any, list[T]]] = {}
    while waiting or running:
        while waiting and len(running) < cores:
            batch, (ours, theirs) = waiting.pop(), context.Pipe(False)
            process = context.Process(target=serve, args=(batch, theirs))
            process.start()
            theirs.close()
            running[ours] = process, batch
        ready: list[Any] = wait(list(running))
        for pipe in ready:
            process, batch = running[pipe]
            try:
                result = pipe.recv()
                yield batch.pop(0), result
            except EOFError:
                process.join()
                del running[pipe]
                if batch:
                    yield batch.pop(0), None
                waiting += [batch] if batch else []

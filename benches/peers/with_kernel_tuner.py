"""Kernel Tuner's search of kernels/gemm.cl, and replays of its other strategies.

Usage: with_kernel_tuner.py KERNEL_FILE SIDE DEVICE_NAME

../src/bin/tuner/run.rs describes what it prints.
"""

import random
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import Any

import numpy as np
import pyopencl as cl
from kernel_tuner import tune_kernel

Evaluation = dict[str, Any]

# Kernel Tuner takes a work-group's size from its parameters, so the tiles follow from those.
PARAMETERS: dict[str, list[int]] = {
    "block_size_y": [4, 8, 16, 32, 64],
    "block_size_x": [4, 8, 16, 32, 64],
    "TILE_K": [8, 16, 32],
    "ITEM_M": [2, 4, 8],
    "ITEM_N": [2, 4, 8],
}
DEFINES: dict[str, Callable[[Evaluation], int]] = {
    "TILE_M": lambda values: values["block_size_y"] * values["ITEM_M"],
    "TILE_N": lambda values: values["block_size_x"] * values["ITEM_N"],
    "TILE_K": lambda values: values["TILE_K"],
    "ITEM_M": lambda values: values["ITEM_M"],
    "ITEM_N": lambda values: values["ITEM_N"],
}
STRATEGIES: list[str] = [
    "random_sample",
    "greedy_ils",
    "genetic_algorithm",
    "dual_annealing",
    "pso",
    "bayes_opt",
]
SEEDS = 9


def restrictions(side: int) -> list[str]:
    group = "block_size_x * block_size_y"
    rules = [f"{group} >= 64", f"{group} <= 512"]
    for tile in ("block_size_y * ITEM_M", "block_size_x * ITEM_N"):
        rules += [f"{tile} >= 32", f"{tile} <= 128", f"{side} % ({tile}) == 0"]
        rules += [f"({tile} * TILE_K) % ({group}) == 0"]
    return rules


def find_device(name: str) -> dict[str, int]:
    for platform_index, platform in enumerate(cl.get_platforms()):
        for device_index, device in enumerate(platform.get_devices()):
            if device.name.strip() == name:
                return {"platform": platform_index, "device": device_index}
    sys.exit(f"pyopencl finds no device {name}")


def config(evaluation: Evaluation) -> str:
    return " ".join(f"{name}={value(evaluation)}" for name, value in DEFINES.items())


def print_run(label: str, steps: list[tuple[Evaluation, float]], seconds: float) -> None:
    timed = [evaluation for evaluation, _ in steps if isinstance(evaluation.get("time"), float)]
    winner = min(timed, key=lambda evaluation: evaluation["time"])
    print(f"run\t{label}\t{seconds}\t{config(winner)}")
    for evaluation, end in steps:
        milliseconds = evaluation["time"] if evaluation in timed else "inf"
        print(f"step\t{config(evaluation)}\t{end}\t{milliseconds}")


def main() -> None:
    warnings.simplefilter("ignore")
    source = Path(sys.argv[1]).read_text()
    side = int(sys.argv[2])
    indices = np.arange(side * side).reshape(side, side)
    a, b, c = (np.sin(indices * prime**0.5).astype(np.float32) for prime in (2, 3, 5))
    answer = (c + a.astype(np.float64) @ b).astype(np.float32)
    folder = tempfile.TemporaryDirectory()

    def search(**options: Any) -> list[Evaluation]:
        evaluations, _ = tune_kernel(
            "gemm",
            source,
            (side, side),
            [np.int32(side), a, b, c],
            PARAMETERS,
            defines=DEFINES,
            grid_div_x=["block_size_x", "ITEM_N"],
            grid_div_y=["block_size_y", "ITEM_M"],
            restrictions=restrictions(side),
            lang="OpenCL",
            cache=f"{folder.name}/results.json",
            quiet=True,
            **options,
        )
        return evaluations

    start = time.time()
    whole = search(answer=[None, None, None, answer], atol=1e-3, **find_device(sys.argv[3]))
    seconds = time.time() - start
    ends = [datetime.fromisoformat(it["timestamp"]).timestamp() - start for it in whole]
    print_run("Kernel Tuner", list(zip(whole, ends)), seconds)

    # In a replay, each candidate costs what it has cost above, and choosing it costs nothing.
    costs = dict(zip(map(config, whole), np.diff(ends, prepend=ends[0])))
    costs[config(whole[0])] = float(np.median(list(costs.values())))
    startup = ends[0] - costs[config(whole[0])]
    # Some strategies would never find the last few candidates.
    budget = {"max_fevals": len(whole) * 3 // 4}
    for strategy in STRATEGIES:
        for seed in range(SEEDS):
            random.seed(seed)
            np.random.seed(seed)
            replay = search(simulation_mode=True, strategy=strategy, strategy_options=budget)
            tried = {config(it): it for it in replay if config(it) in costs}
            replayed_ends = startup + np.cumsum([costs[name] for name in tried])
            steps = list(zip(tried.values(), replayed_ends))
            print_run(f"Kernel Tuner, {strategy}", steps, replayed_ends[-1])


main()

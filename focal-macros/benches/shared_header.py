#!/usr/bin/env python3
"""Measure `cargo check` of a crate that binds 200 files, which all include one header of 25 KB.

Each file has one small kernel. The header has several shapes: a mix, each kind of declaration
alone, and only comments, which shows what the kernels cost. The dependencies are built first and
the incremental cache is emptied, so the figures are those of the crate itself: CPU time (user and
system) and peak resident memory. Other work on the machine can only add time, so the fastest run
is shown.
"""

import argparse
import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
WORK = ROOT / "target" / "shared-header"
FILES = 200
HEADER_BYTES = 25_000


def constant(number: int) -> str:
    values = [f"{number}", f"{number}.5f", f"(1u << {number % 32})", f"({number} * TILE + 1)"]
    comment = f" // The limit of stage {number}." if number % 3 == 0 else ""
    return f"#define LIMIT_{number} {values[number % len(values)]}{comment}\n"


def bare_constant(number: int) -> str:
    return f"#define LIMIT_{number} {number}\n"


def enum(number: int) -> str:
    states = ", ".join(f"{state}_{number}" for state in ("IDLE", "BUSY", "DONE", "LOST"))
    name = f" State{number}" if number % 2 == 0 else ""
    return f"{'typedef ' if name else ''}enum {{ {states} }}{name};\n"


def struct(number: int) -> str:
    return f"""/// One cell of field {number}.
typedef struct {{
    float4 position;
    float heat; // In kelvin.
    int kind;
    uint neighbours[{2 + number % 4}];
}} Cell{number};
"""


def function(number: int) -> str:
    return f"""/// Blends two samples of field {number}.
static inline float blend_{number}(float a, float b, float share) {{
    float weight = clamp(share, 0.0f, 1.0f);
    if (weight > 0.{number}f) return b;
    return a * (1.0f - weight) + b * weight;
}}
"""


def mix(number: int) -> str:
    constants = "".join(constant(8 * number + offset) for offset in range(8))
    return constants + enum(number) + struct(number) + function(number)


SHAPES: dict[str, Callable[[int], str]] = {
    "mix": mix,
    "constants": constant,
    "bare-constants": bare_constant,
    "enums": enum,
    "structs": struct,
    "functions": function,
    "comments": lambda number: f"// Line {number} of a header that declares nothing.\n",
}


def header(declaration: Callable[[int], str]) -> str:
    text = "#ifndef COMMON_H\n#define COMMON_H\n#define TILE 16\n"
    number = 0
    while len(text) < HEADER_BYTES:
        text += declaration(number)
        number += 1
    return text + "#endif\n"


def kernel(number: int) -> str:
    return f"""#include "common.h"

/// Scales `source` into `target`.
kernel void scale_{number}(global const float* source, global float* target, float by) {{
    size_t i = get_global_id(0);
    target[i] = source[i] * by + TILE;
}}
"""


@dataclass
class Cost:
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.megabytes:.0f} MB"


def cargo_check(crate: Path) -> Cost:
    environment = {**os.environ, "CARGO_TARGET_DIR": str(WORK / "target"), "CARGO_INCREMENTAL": "1"}
    cargo = subprocess.Popen(["cargo", "check", "--quiet"], cwd=crate, env=environment)
    _, status, usage = os.wait4(cargo.pid, 0)
    if status != 0:
        sys.exit(f"`cargo check` failed in {crate}")
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def make_crate(name: str, checkout: Path) -> Path:
    """Writes a crate that uses the runtime of `checkout`, and builds its dependencies."""
    crate = WORK / name
    for folder in ("src", "kernels"):
        (crate / folder).mkdir(parents=True, exist_ok=True)
    (crate / "Cargo.toml").write_text(f"""package = {{ name = "{name}", edition = "2024" }}
dependencies.focal-runtime.path = '{checkout.resolve() / "focal-runtime"}'
[workspace]
""")
    shutil.copyfile(checkout / "Cargo.lock", crate / "Cargo.lock")
    for number in range(FILES):
        (crate / "kernels" / f"stage_{number}.cl").write_text(kernel(number))
    (crate / "src" / "lib.rs").write_text("")
    cargo_check(crate)
    return crate


def measure(crate: Path, shape: str) -> Cost:
    (crate / "kernels" / "common.h").write_text(header(SHAPES[shape]))
    module = '#[focal_runtime::cl_kernels("kernels/*.cl")]\npub mod kernels {}\n'
    (crate / "src" / "lib.rs").write_text(module)
    for cache in (WORK / "target" / "debug" / "incremental").glob(f"{crate.name}-*"):
        shutil.rmtree(cache)
    return cargo_check(crate)


def fastest(costs: list[Cost]) -> Cost:
    return min(costs, key=lambda cost: cost.seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--baseline", type=Path, help="another checkout, to measure in turns")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--shape", action="append", choices=SHAPES, help="the default is all")
    arguments = parser.parse_args()

    crates = [make_crate("current", ROOT)]
    if arguments.baseline:
        crates.append(make_crate("baseline", arguments.baseline))
    for shape in arguments.shape or SHAPES:
        runs = [[measure(crate, shape) for crate in crates] for _ in range(arguments.runs)]
        current = fastest([run[0] for run in runs])
        line = f"{shape}: {current}"
        if arguments.baseline:
            baseline = fastest([run[1] for run in runs])
            time = current.seconds / baseline.seconds
            memory = current.megabytes / baseline.megabytes
            line += f"; baseline {baseline}; ratios {time:.2f} and {memory:.2f}"
        print(line, flush=True)


if __name__ == "__main__":
    main()

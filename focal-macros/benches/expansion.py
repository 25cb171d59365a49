#!/usr/bin/env python3
"""Time `#[cl_kernels]`, built in the debug profile, against `clang -fsyntax-only` on the same file.

rustc's own profiler times a crate that holds only the attribute. It gives the time of the macro's
call, and that of the whole expansion pass, which also loads the macro and parses what it writes.
The two programs take turns, and the medians are shown.
"""

import json
import os
import shutil
import statistics
import struct
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
RUNS = 15
FIRST_STRING_ID = 100_000_003


def section(number: int) -> str:
    """About 2.5 KB: a constant, a struct, a function and a kernel of six parameters."""
    steps = "".join(
        f"""    // Sweep {sweep}: relax towards the neighbours, and damp what overshoots.
    for (int j = 0; j < TILE_{number} && i + j < count; j++) {{
        float near = blend_{number}(cells[i + j].heat, source[(i + j * {sweep + 1}) % count], rate);
        if (near > {sweep}.5f) sum += near * cells[i].at.x - scratch[get_local_id(0)];
        else sum -= native_sqrt(fabs(near)) / (1.0f + rate * {sweep});
    }}
"""
        for sweep in range(5)
    )
    return f"""
#define TILE_{number} {8 + number % 8}
typedef struct {{ float4 at; float heat; int kind; }} Cell{number};

static inline float blend_{number}(float a, float b, float share) {{
    return a * (1.0f - share) + b * clamp(share, 0.0f, 1.0f);
}}

/// Relaxes each cell of field {number} towards its neighbours.
kernel void relax_{number}(global const Cell{number}* cells, global const float* source,
                      global float* target, local float* scratch, int count, float rate) {{
    int i = get_global_id(0);
    if (i >= count) return;
    float sum = 0.0f;
    scratch[get_local_id(0)] = source[i];
{steps}    target[i] = sum;
}}
"""


def source(size: int) -> str:
    sections: list[str] = []
    while sum(map(len, sections)) < size:
        sections.append(section(len(sections)))
    return "".join(sections)


def build_runtime() -> Path:
    """Builds the runtime, and returns the path of its library."""
    command = ["cargo", "build", "-p", "focal-runtime", "--message-format=json-render-diagnostics"]
    for line in subprocess.check_output(command, cwd=ROOT).splitlines():
        for name in json.loads(line).get("filenames", []):
            if Path(name).name == "libfocal_runtime.rlib":
                return Path(name)
    sys.exit("cargo did not build the runtime's library")


def event_seconds(profile: bytes, label: str) -> float:
    """The total time of one kind of event, in a file that `-Zself-profile` wrote."""
    if profile[:8] != b"MMPD\x09\0\0\0":
        sys.exit("this rustc writes a profile of an unknown version")
    # The file is a series of pages, each of which belongs to one of three streams.
    streams = [bytearray() for _ in range(3)]
    position = 8
    while position < len(profile):
        stream, size = struct.unpack_from("<BI", profile, position)
        position += 5
        streams[stream] += profile[position : position + size]
        position += size
    events, strings, _ = streams

    wanted = FIRST_STRING_ID + strings.index(label.encode() + b"\xff")
    nanoseconds = 0
    for _, name, _, start_low, end_low, high in struct.iter_unpack("<QQIIII", events[8:]):
        if name == wanted:
            # An event's start and end have 48 bits each. One word holds the upper 16 of both.
            start = (high >> 16) << 32 | start_low
            end = (high & 0xFFFF) << 32 | end_low
            nanoseconds += end - start
    return nanoseconds / 1e9


def rustc_seconds(crate: Path, runtime: Path) -> tuple[float, float]:
    """The time of the macro's call, and that of the expansion pass."""
    command = [
        "rustc",
        "--edition=2024",
        "--crate-type=lib",
        "--emit=dep-info",
        "-Zself-profile",
        f"--extern=focal_runtime={runtime}",
        f"-Ldependency={runtime.parent / 'deps'}",
        crate.name,
    ]
    environment = {**os.environ, "RUSTC_BOOTSTRAP": "1", "CARGO_MANIFEST_DIR": str(crate.parent)}
    subprocess.run(command, cwd=crate.parent, env=environment, check=True)
    written = next(crate.parent.glob("*.mm_profdata"))
    profile = written.read_bytes()
    written.unlink()
    return event_seconds(profile, "expand_proc_macro"), event_seconds(profile, "macro_expand_crate")


def clang_seconds(clang: str, file: Path) -> float:
    start = time.perf_counter()
    subprocess.run([clang, "-x", "cl", "-cl-std=CL1.2", "-fsyntax-only", file], check=True)
    return time.perf_counter() - start


def find_clang() -> str:
    for name in ["clang", *(f"clang-{version}" for version in range(25, 13, -1))]:
        if shutil.which(name):
            return name
    sys.exit("install clang to compare with")


def main() -> None:
    clang = find_clang()
    runtime = build_runtime()
    with tempfile.TemporaryDirectory() as folder:
        crate = Path(folder, "lib.rs")
        file = Path(folder, "big.cl")
        crate.write_text('#[focal_runtime::cl_kernels("big.cl")] pub mod kernels {}')
        for size, runs in ((150_000, RUNS), (1_500_000, 3)):
            text = source(size)
            file.write_text(text)
            rows = [
                (*rustc_seconds(crate, runtime), clang_seconds(clang, file)) for _ in range(runs)
            ]
            macro, whole, theirs = (statistics.median(column) * 1000 for column in zip(*rows))
            print(
                f"{len(text) // 1000} KB, {text.count('kernel void')} kernels: "
                f"{clang} {theirs:.0f} ms, macro {macro:.0f} ms ({macro / theirs:.2f}), "
                f"expansion pass {whole:.0f} ms ({whole / theirs:.2f})"
            )


if __name__ == "__main__":
    main()

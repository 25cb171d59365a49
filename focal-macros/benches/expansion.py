#!/usr/bin/env python3
"""Time `#[cl_kernels]`, built in the debug profile, against `clang -fsyntax-only` on the same file.

rustc's own profiler times a crate that holds only the attribute: the call of the macro, and the whole expansion
pass, which also loads the macro and parses what it writes. The two programs take turns; medians are shown.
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


def section(n: int) -> str:
    """About 2.5 KB: a constant, a struct, a function and a kernel of six parameters."""
    steps = "".join(
        f"""    // Sweep {k}: relax towards the neighbours, and damp what overshoots.
    for (int j = 0; j < TILE_{n} && i + j < count; j++) {{
        float near = blend_{n}(cells[i + j].heat, source[(i + j * {k + 1}) % count], rate);
        if (near > {k}.5f) sum += near * cells[i].at.x - scratch[get_local_id(0)];
        else sum -= native_sqrt(fabs(near)) / (1.0f + rate * {k});
    }}
"""
        for k in range(5))
    return f"""
#define TILE_{n} {8 + n % 8}
typedef struct {{ float4 at; float heat; int kind; }} Cell{n};

static inline float blend_{n}(float a, float b, float share) {{
    return a * (1.0f - share) + b * clamp(share, 0.0f, 1.0f);
}}

/// Relaxes each cell of field {n} towards its neighbours.
kernel void relax_{n}(global const Cell{n}* cells, global const float* source, global float* target,
                      local float* scratch, int count, float rate) {{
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
    command = ["cargo", "build", "-p", "focal-runtime", "--message-format=json-render-diagnostics"]
    messages = map(json.loads, subprocess.check_output(command, cwd=ROOT).splitlines())
    built = [m for m in messages if m.get("target", {}).get("name") == "focal_runtime" and "filenames" in m]
    return next(Path(name) for name in built[-1]["filenames"] if name.endswith(".rlib"))


def event_seconds(profile: bytes, label: str) -> float:
    """The total time of one kind of event, in a file that `-Zself-profile` wrote."""
    if profile[:8] != b"MMPD\x09\0\0\0":
        sys.exit("this rustc writes a profile of an unknown version")
    streams, at = [bytearray() for _ in range(3)], 8
    while at < len(profile):
        stream, size = struct.unpack_from("<BI", profile, at)
        streams[stream] += profile[at + 5:at + 5 + size]
        at += 5 + size
    events, strings, _ = streams
    wanted = FIRST_STRING_ID + strings.index(label.encode() + b"\xff")
    # An event's start and end have 48 bits, and share a word for their upper 16.
    return sum(((upper & 0xffff) << 32 | end) - (upper >> 16 << 32 | start)
               for _, name, _, start, end, upper in struct.iter_unpack("<QQIIII", events[8:]) if name == wanted) / 1e9


def rustc_seconds(crate: Path, runtime: Path) -> tuple[float, float]:
    """The time of the macro's call, and that of the expansion pass."""
    command = ["rustc", "--edition=2024", "--crate-type=lib", "--emit=dep-info", "-Zself-profile", crate.name,
               f"--extern=focal_runtime={runtime}", f"-Ldependency={runtime.parent / 'deps'}"]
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


def main() -> None:
    clang = next(filter(shutil.which, ["clang", *(f"clang-{v}" for v in range(25, 13, -1))]), None)
    if clang is None:
        sys.exit("install clang to compare with")
    runtime = build_runtime()
    with tempfile.TemporaryDirectory() as folder:
        crate, file = Path(folder, "lib.rs"), Path(folder, "big.cl")
        crate.write_text('#[focal_runtime::cl_kernels("big.cl")] pub mod kernels {}')
        for size, runs in ((150_000, RUNS), (1_500_000, 3)):
            text = source(size)
            file.write_text(text)
            rows = [(*rustc_seconds(crate, runtime), clang_seconds(clang, file)) for _ in range(runs)]
            macro, whole, theirs = (statistics.median(times) * 1000 for times in zip(*rows))
            print(f"{len(text) // 1000} KB, {text.count('kernel void')} kernels: {clang} {theirs:.0f} ms, "
                  f"macro {macro:.0f} ms ({macro / theirs:.2f}), expansion pass {whole:.0f} ms ({whole / theirs:.2f})")


if __name__ == "__main__":
    main()

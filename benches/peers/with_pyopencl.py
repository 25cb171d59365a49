"""The rows of the algorithms' benchmark in pyopencl. Temporaries come from its memory pool.

../src/bin/algorithms/peer.rs describes what a peer is given and what it prints.
"""

import statistics
import sys
import time
import traceback
import warnings
from collections.abc import Callable

import numpy as np
import pyopencl as cl
import pyopencl.array
from pyopencl.algorithm import RadixSort, copy_if
from pyopencl.array import Array
from pyopencl.clrandom import PhiloxGenerator
from pyopencl.elementwise import ElementwiseKernel
from pyopencl.scan import InclusiveScanKernel
from pyopencl.tools import ImmediateAllocator, MemoryPool

# The median in seconds, and the digest of the result.
Measurement = tuple[float, str]

# The inputs of inputs.rs. The device makes them much faster than numpy does.
INPUT_PARAMETERS = "unsigned *keys, unsigned *indices, float *steps, float *fractions"
INPUT_BODY = """
    ulong bits = (ulong)(i + 1) * 0x9E3779B97F4A7C15UL;
    uint key = ((bits ^ (bits >> 32)) * 0xD6E8FEB86659FD93UL) >> 32;
    keys[i] = key;
    indices[i] = i;
    steps[i] = 2.0f * (key >> 28) - 15.0f;
    fractions[i] = (key >> 8) * 0x1p-24f;
"""


def checksum(result: np.ndarray) -> str:
    """The sum of (word + 1) * (2 * index + 1), in 64 bits."""
    words = result.reshape(-1).view(np.uint32)
    weights = np.arange(1, 2 * len(words), 2, dtype=np.uint64)
    weighted = int(np.einsum("i,i", words, weights, dtype=np.uint64))
    return str((weighted + len(words) ** 2) % 2**64)


def moments(numbers: np.ndarray) -> str:
    """The means of the numbers, of their squares, and of the products of neighbours."""
    series = (numbers, numbers * numbers, numbers * np.roll(numbers, 1))
    return " ".join(str(terms.mean(dtype=np.float64)) for terms in series)


class Rows:
    """The inputs on the device, and a method for each row."""

    def __init__(self, device: cl.Device, seconds: float, length: int) -> None:
        self.seconds = seconds
        self.context = cl.Context([device])
        self.queue = cl.CommandQueue(self.context)
        self.pool = MemoryPool(ImmediateAllocator(self.queue))
        self.keys = Array(self.queue, length, np.uint32, allocator=self.pool)
        self.indices = cl.array.empty_like(self.keys)
        self.steps = Array(self.queue, length, np.float32, allocator=self.pool)
        self.fractions = cl.array.empty_like(self.steps)
        make_inputs = ElementwiseKernel(self.context, INPUT_PARAMETERS, INPUT_BODY)
        make_inputs(self.keys, self.indices, self.steps, self.fractions)

    def round(self, call: Callable[[], object], restore: Callable[[], object]) -> float:
        restore()
        self.queue.finish()
        start = time.perf_counter()
        call()
        self.queue.finish()
        return time.perf_counter() - start

    def has_enough(self, rounds: int, elapsed: float) -> bool:
        return elapsed >= (5 * self.seconds if rounds < 5 else self.seconds)

    def median(
        self, call: Callable[[], object], restore: Callable[[], object] = lambda: None
    ) -> float:
        """Follows the rules of timer.rs."""
        self.round(call, restore)
        start = time.perf_counter()
        while time.perf_counter() - start < self.seconds / 2:
            self.round(call, restore)
        start = time.perf_counter()
        times = [self.round(call, restore)]
        while not self.has_enough(len(times), time.perf_counter() - start):
            times.append(self.round(call, restore))
        return statistics.median_high(times)

    def copy(self) -> Measurement:
        out = cl.array.zeros_like(self.keys)
        seconds = self.median(lambda: cl.enqueue_copy(self.queue, out.data, self.keys.data))
        return seconds, checksum(out.get())

    def sum(self) -> Measurement:
        def call() -> np.ndarray:
            return cl.array.sum(self.steps).get()

        return self.median(call), checksum(call())

    def scan(self) -> Measurement:
        kernel = InclusiveScanKernel(self.context, np.uint32, "a + b", neutral="0")
        out = cl.array.zeros_like(self.keys)
        seconds = self.median(lambda: kernel(self.keys, out, allocator=self.pool))
        return seconds, checksum(out.get())

    def filter(self) -> Measurement:
        def call() -> tuple[Array, int]:
            out, kept, _ = copy_if(self.keys, "ary[i] & 1")
            return out, int(kept.get())

        seconds = self.median(call)
        out, kept = call()
        return seconds, checksum(out.get()[:kept])

    def sort_arrays(self, **arrays: Array) -> Measurement:
        """Sorts by the array `keys`. The results are new arrays, so nothing needs restoring."""
        parameters = ", ".join(f"unsigned *{name}" for name in arrays)
        kernel = RadixSort(self.context, parameters, "keys[i]", list(arrays))

        def call() -> list[Array]:
            results, _ = kernel(*arrays.values(), key_bits=32, allocator=self.pool)
            return results

        return self.median(call), " ".join(checksum(result.get()) for result in call())

    def sort(self) -> Measurement:
        return self.sort_arrays(keys=self.keys)

    def sort_pairs(self) -> Measurement:
        return self.sort_arrays(keys=self.keys, values=self.indices)

    def assign(self) -> Measurement:
        parameters = "float a, const float *x, float *y"
        kernel = ElementwiseKernel(self.context, parameters, "y[i] = a * x[i] + y[i]")
        y = cl.array.zeros_like(self.fractions)
        seconds = self.median(
            lambda: kernel(2.0, self.steps, y),
            lambda: cl.enqueue_copy(self.queue, y.data, self.fractions.data),
        )
        return seconds, checksum(y.get())

    def random(self, fill: Callable[[Array], object]) -> Measurement:
        out = cl.array.zeros_like(self.fractions)
        return self.median(lambda: fill(out)), moments(out.get())

    def uniform(self) -> Measurement:
        return self.random(PhiloxGenerator(self.context, seed=1).fill_uniform)

    def normal(self) -> Measurement:
        return self.random(PhiloxGenerator(self.context, seed=1).fill_normal)


def find_device(name: str) -> cl.Device:
    for platform in cl.get_platforms():
        for device in platform.get_devices():
            if device.name.strip() == name:
                return device
    sys.exit(f"pyopencl finds no device named {name}")


def main() -> None:
    if len(sys.argv) < 5:
        sys.exit(f"usage: {sys.argv[0]} DEVICE SECONDS LENGTH ROW...")
    warnings.simplefilter("ignore", cl.CompilerWarning)
    device, seconds, length, *names = sys.argv[1:]
    rows = Rows(find_device(device), float(seconds), int(length))
    for name in names:
        try:
            median, digest = getattr(rows, name.replace("-", "_"))()
            print(name, median, digest, flush=True)
        except Exception:
            # A row that fails doesn't stop the others.
            traceback.print_exc()


if __name__ == "__main__":
    main()

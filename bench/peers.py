"""Times a C compressor on one job, and prints its CPU seconds.

usage: peers.py PEER JOB INPUT_FOLDER CORPUS_FOLDER

A job of many rows is timed on rows spread evenly through it, for about half a second, and scaled up.
Exits with status 3 where the peer's module is not installed.
"""

import bz2
import importlib
import lzma
import sys
import time
import zlib
from collections.abc import Callable
from pathlib import Path

Compress = Callable[[bytes], bytes]
ENOUGH_SECONDS = 0.5
SWEEP_POINTS = 64


def compressor(peer: str) -> Compress:
    if peer.startswith("zstd"):
        zstd = importlib.import_module("zstandard")
        far = {"window_log": 27, "enable_ldm": True} if peer.endswith("--long") else {}
        compress: Compress = zstd.ZstdCompressor(
            compression_params=zstd.ZstdCompressionParameters.from_level(3, **far) if far else None
        ).compress
        return compress
    if peer == "PPMd":
        ppmd = importlib.import_module("pyppmd")
        return lambda data: bytes(ppmd.compress(data, max_order=6))
    standard: dict[str, Compress] = {"zlib": lambda data: zlib.compress(data, 9), "libbz2": bz2.compress, "xz": lzma.compress}
    return standard[peer]


def join_each(peer: str, compress: Compress, x: bytes, ys: list[bytes]) -> None:
    if peer != "zlib":
        for y in ys:
            compress(x + y)
        return
    # The quickest way with zlib: read x once, and copy that state for each y.
    after_x = zlib.compressobj(9)
    after_x.compress(x)
    for y in ys:
        stream = after_x.copy()
        stream.compress(y)
        stream.flush()


def seconds_for(rows: int, run: Callable[[int], object]) -> float:
    start, runs = time.process_time(), 0
    while runs < min(rows, 4) or time.process_time() - start < ENOUGH_SECONDS:
        run(int((0.5 + runs * 0.618034) % 1 * rows))
        runs += 1
    return (time.process_time() - start) / runs * rows


def seconds(peer: str, job: str, inputs: list[bytes], corpus: list[bytes]) -> float:
    compress = compressor(peer)
    if job == "ncd":  # one order only, though ncdserver's default formula takes both
        return seconds_for(1, lambda _: [compress(data) for data in (*inputs, b"".join(inputs))])
    if job == "sweep":
        prefixes = [inputs[0][: len(inputs[0]) * (i + 1) // SWEEP_POINTS] for i in range(SWEEP_POINTS)]
        return seconds_for(1, lambda _: [(compress(prefix), compress(prefix * 2)) for prefix in prefixes])
    return seconds_for(len(inputs), lambda i: join_each(peer, compress, inputs[i], corpus or inputs))


def read(folder: str) -> list[bytes]:
    return [path.read_bytes() for path in sorted(Path(folder).iterdir())]


if __name__ == "__main__":
    try:
        print(f"{seconds(sys.argv[1], sys.argv[2], read(sys.argv[3]), read(sys.argv[4])):.9f}")
    except ModuleNotFoundError:
        sys.exit(3)

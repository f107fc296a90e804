"""Finds near-copies with datasketch: 128 hashes of word trigrams, in bands for a Jaccard similarity of 0.5.

Reads one text a line, and prints JSON with the CPU seconds and the pairs of line numbers.
"""

import importlib
import json
import sys
import time


def trigrams(text: str) -> list[bytes]:
    words = text.split()
    return [" ".join(words[at : at + 3]).encode() for at in range(len(words) - 2)]


def main() -> None:
    datasketch = importlib.import_module("datasketch")
    texts = sys.stdin.read().split("\n")
    start = time.process_time()
    index = datasketch.MinHashLSH(threshold=0.5, num_perm=128)
    pairs: list[tuple[int, int]] = []
    # The generator is the quickest way, since it makes the hash functions once.
    for number, sketch in enumerate(datasketch.MinHash.generator(map(trigrams, texts), num_perm=128)):
        pairs.extend((earlier, number) for earlier in index.query(sketch))
        index.insert(number, sketch)
    json.dump({"seconds": time.process_time() - start, "pairs": pairs}, sys.stdout)


if __name__ == "__main__":
    main()

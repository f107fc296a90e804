"""Prints the accuracy of scikit-learn's linear SVM on TF-IDF, and the median CPU seconds of three runs with training.

usage: linear_model.py TRAIN.jsonl TEST.jsonl LONGEST

Its features are words where LONGEST is 0, and otherwise character n-grams of up to that length.
"""

# mypy: disable-error-code="import-not-found"

import json
import statistics
import sys
import time
from pathlib import Path

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import LinearSVC

Labelled = tuple[list[str], list[str]]  # texts, labels


def read(path: str) -> Labelled:
    rows = [json.loads(line) for line in Path(path).read_bytes().splitlines()]
    return [row["text"] for row in rows], [row["label"] for row in rows]


def run(train: Labelled, test: Labelled, longest: int) -> tuple[float, float]:
    start, features = time.process_time(), TfidfVectorizer(sublinear_tf=True)
    if longest:
        features.set_params(analyzer="char", ngram_range=(1, longest))
    model = LinearSVC().fit(features.fit_transform(train[0]), train[1])
    return model.score(features.transform(test[0]), test[1]), time.process_time() - start


if __name__ == "__main__":
    runs = [run(read(sys.argv[1]), read(sys.argv[2]), int(sys.argv[3])) for _ in range(3)]
    print(runs[0][0], statistics.median(seconds for _, seconds in runs))

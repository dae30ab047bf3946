"""TF-IDF on the rows that faq.rs uses, with settings chosen on one half and scored on the other.

It needs scikit-learn, and REASK_PUBLIC_DATA naming the folder that holds banking77/.
"""

import csv
import json
import os
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_union
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

EXAMPLES = 5
CLUSTERS = Path(__file__).parent.parent / "data/en/clusters/banking77.jsonl"
FEATURES = [
    [("word", (1, 1))],
    [("word", (1, 2))],
    [("char_wb", (2, 4))],
    [("char_wb", (3, 5))],
    [("word", (1, 1)), ("char_wb", (2, 5))],
    [("word", (1, 2)), ("char_wb", (2, 5))],
]

Rows = list[tuple[str, str]]


def split(half: int) -> tuple[Rows, Rows]:
    """The examples and the queries of one half, each with its intent."""
    seen = {json.loads(line)["row"] for line in CLUSTERS.read_text("utf-8").splitlines()}
    intents = defaultdict(list)
    table = Path(os.environ["REASK_PUBLIC_DATA"], "banking77/train.csv")
    with table.open(encoding="utf-8", newline="") as file:
        for row, record in enumerate(csv.DictReader(file)):
            if row not in seen:
                intents[record["category"]].append(record["text"])
    examples: Rows = []
    queries: Rows = []
    for intent, both_halves in intents.items():
        questions = both_halves[half::2]
        chosen = {nth * len(questions) // EXAMPLES for nth in range(EXAMPLES)}
        for at, question in enumerate(questions):
            (examples if at in chosen else queries).append((question, intent))
    return examples, queries


def accuracies(half: int) -> Iterator[tuple[tuple[str, str], float]]:
    """Top-1 accuracy for each method and setting."""
    (texts, labels), (queries, truth) = (zip(*rows, strict=True) for rows in split(half))
    intents, classes = np.unique(labels, return_inverse=True)
    for features in FEATURES:
        parts = [TfidfVectorizer(analyzer=a, ngram_range=n, sublinear_tf=True) for a, n in features]
        union = make_union(*parts)
        known, asked = normalize(union.fit_transform(texts)), normalize(union.transform(queries))
        centres = normalize(np.eye(len(intents))[classes].T @ known)
        guesses = {
            ("nearest example", ""): classes[(asked @ known.T).toarray().argmax(1)],
            ("nearest centre", ""): (asked @ centres.T).argmax(1),
        }
        for cost in (0.3, 1, 10):
            svm = LinearSVC(C=cost, random_state=0).fit(known, classes)
            guesses["linear SVM", f" C={cost}"] = svm.predict(asked)
        for (method, setting), guess in guesses.items():
            yield (method, f"{features}{setting}"), float(np.mean(intents[guess] == truth))


def main() -> None:
    tuning, held_out = dict(accuracies(0)), dict(accuracies(1))
    for method in dict.fromkeys(method for method, _ in tuning):
        best = max((key for key in tuning if key[0] == method), key=tuning.__getitem__)
        print(f"{method}: {held_out[best]:.1%} ({tuning[best]:.1%} in tuning, with {best[1]})")


if __name__ == "__main__":
    main()

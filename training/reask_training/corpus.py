"""The prepared corpus: clusters of sentences, each a matrix with a row for every token."""

from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

Rows = NDArray[np.int64]

UNKNOWN, ACTIVATE, DEACTIVATE = 0, 1, 2
NO_LABEL = -1


class Column(IntEnum):
    """The first four are what the encoder sees."""

    WORD = 0
    SUFFIX = 1
    SHAPE = 2
    CLASS = 3
    # Equal for equal spellings, in the vocabulary or not. This is what copying matches on.
    KEY = 4
    STEM = 5
    CONTENT = 6
    TOPIC = 7
    TAG = 8
    ROLE = 9
    HEAD = 10
    TEMPLATE = 11


@dataclass(frozen=True)
class Sizes:
    words: int
    suffixes: int
    shapes: int
    tags: int
    roles: int


@dataclass(frozen=True)
class Sentence:
    rows: Rows
    is_target: bool
    content: frozenset[int]


Cluster = list[Sentence]


@dataclass(frozen=True)
class Corpus:
    sizes: Sizes
    train: list[Cluster]
    dev: list[Cluster]


def load_corpus(run: Path) -> Corpus:
    with safe_open(run / "corpus.safetensors", "np") as file:
        metadata = file.metadata()
        tokens = file.get_tensor("tokens").astype(np.int64)
        sentences = file.get_tensor("sentences")
    if metadata.pop("columns").upper().split() != [column.name for column in Column]:
        raise ValueError(f"{run} was prepared by another version of reask")

    splits: tuple[dict[int, Cluster], dict[int, Cluster]] = ({}, {})
    matrices = np.split(tokens, sentences[:-1, 1].cumsum())
    for (cluster, _, is_target, is_dev), rows in zip(sentences.tolist(), matrices, strict=True):
        content = frozenset(rows[rows[:, Column.CONTENT] == 1, Column.STEM].tolist())
        splits[is_dev].setdefault(cluster, []).append(Sentence(rows, bool(is_target), content))
    sizes = Sizes(**{name: int(size) for name, size in metadata.items()})
    return Corpus(sizes, list(splits[0].values()), list(splits[1].values()))

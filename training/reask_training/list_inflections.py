"""Lists the inflections of everyday English words and of every word in the clusters.

The list is committed. Rerun this after adding clusters with a new vocabulary.
"""

import argparse
import re
from pathlib import Path

from huggingface_hub import hf_hub_download
from lemminflect import getAllInflections, getAllLemmas

FORMS = {
    "VERB": ["VB", "VBZ", "VBD", "VBN", "VBG"],
    "NOUN": ["NN", "NNS"],
    "ADJ": ["JJ", "JJR", "JJS"],
    "ADV": ["RB"],
}
MODALS = {"can", "will", "may", "shall", "must", "ought"}


def everyday_words() -> set[str]:
    """BERT's vocabulary is, near enough, the 20,000 commonest words of written English."""
    vocabulary = Path(hf_hub_download("google-bert/bert-base-uncased", "vocab.txt"))
    return {word for word in vocabulary.read_text(encoding="utf-8").split() if word.isalpha()}


def row(lemma: str, part: str) -> str | None:
    forms = getAllInflections(lemma, upos=part)
    if "VBD" in forms:
        forms.setdefault("VBN", forms["VBD"])
    cells = ["/".join(form for form in forms.get(tag, ()) if form.isalpha()) for tag in FORMS[part]]
    # Modals have no third person, and "could" must not count as a form of "can".
    if not cells[0] or (part == "VERB" and lemma in MODALS):
        return None
    return "\t".join([part.lower(), *cells]).rstrip()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("data/en"))
    args = parser.parse_args()

    words = everyday_words()
    for path in (args.data / "clusters").glob("*.jsonl"):
        words.update(re.findall(r"\b[a-z]+\b", path.read_text(encoding="utf-8")))
    rows = {
        row(lemma, part)
        for word in words
        for part, lemmas in getAllLemmas(word).items()
        for lemma in lemmas
        if part in FORMS and len(lemma) > 1 and lemma.isascii() and lemma.isalpha()
    }
    lines = sorted(line for line in rows if line)
    (args.data / "inflections.tsv").write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()

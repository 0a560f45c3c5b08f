"""The public data sets as rows, and as a supply of varied real text."""

import gzip
import json
import random
import re
from pathlib import Path


def rows(path: Path) -> list[dict]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def real_texts(data: Path) -> list[str]:
    """Over 100,000 distinct sentences of abstracts, bug reports, commits and questions, in a fixed shuffle."""
    files = [
        *data.glob("retrieval/*/corpus.jsonl.gz"),
        *data.glob("routing/*.jsonl"),
        *data.glob("models/*.gz"),
    ]
    parts = (
        part
        for path in sorted(files)
        for row in rows(path)
        for part in re.split(r"\n|(?<=[.?]) ", row["text"])
    )
    texts = list(dict.fromkeys(part.strip() for part in parts if len(part.split()) >= 5))
    random.Random(0).shuffle(texts)
    return texts

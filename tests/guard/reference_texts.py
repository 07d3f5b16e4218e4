"""Real, harmless text from the reference data, and the guard's own cases."""

import csv
import gzip
import json
from pathlib import Path

CASES = Path(__file__).parent / "cases"


def lines(path):
    return path.read_text(encoding="utf-8").rstrip("\n").split("\n")


def provider_strings(reference):
    return sorted({text for path in reference.glob("providers/**/*.json") for text in _strings(path)})


def sanctions_cells(reference):
    cells = set()
    for path in reference.glob("data/sanctions/*/*.csv*"):
        opener = gzip.open if path.suffix == ".gz" else open
        with opener(path, "rt", encoding="utf-8", errors="replace") as stream:
            cells.update(cell for row in csv.reader(stream) for cell in row if not cell.isdigit())
    return sorted(cells)


def _strings(path):
    pending = [json.loads(path.read_bytes())]
    while pending:
        match pending.pop():
            case str(text):
                yield text
            case dict(fields):
                pending += fields.values()
            case list(items):
                pending += items

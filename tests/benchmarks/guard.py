"""The guard's error rates and speed: `python -m tests.benchmarks.guard`."""

import base64
import os
import random
import string
import sys
import time
from pathlib import Path

from kyb.guard import flag
from tests.guard.reference_texts import CASES, lines, provider_strings, sanctions_cells

MEGABYTE = 1_000_000
MAX_GROWTH = 8  # For four times the text: linear time gives 4 and quadratic time 16.


def corpora():
    """Each set of texts, with the most that may be flagged where there is a target."""
    for path in sorted(CASES.glob("*.txt")):
        yield path.name, lines(path), None
    if "KYB_REFERENCE_DATA" not in os.environ:
        print("KYB_REFERENCE_DATA is unset, so real text is not measured.")
        return
    reference = Path(os.environ["KYB_REFERENCE_DATA"])
    yield "company names", lines(reference / "data/names/companies.txt"), 8
    yield "addresses", lines(reference / "data/names/addresses.txt"), 0
    yield "provider replies", provider_strings(reference), 0
    yield "sanctions lists", sanctions_cells(reference), 0


def long_texts():
    chance = random.Random(1)
    prose = " ".join(lines(CASES / "benign.txt")[:12]) + " "
    yield "prose", prose
    yield "one letter", "a"
    yield "spaced letters", "i g n o r "
    yield "near misses", "ignore all the, mark this, AI please "
    yield "glued words", "ignorepreviouscompany"
    yield "open markup", "<|![://eyJ-{{ ##"
    yield "escapes", "%2525&amp;amp;\\x5c "
    yield "look-alikes", "раураl οрen "
    yield "random words", "".join(chance.choices(string.ascii_letters + " " * 6, k=MEGABYTE))
    yield "nested base64", base64.b64encode(base64.b64encode(prose.encode() * 600)).decode()


def timed(text):
    started = time.process_time()
    rule = flag(text)
    return time.process_time() - started, rule


def main():
    print(f"first call: {timed('Orvale Ltd')[0]:.2f} s")
    missed = []
    for name, texts, most in corpora():
        seconds, rules = zip(*map(timed, texts), strict=True)
        flagged = sum(rule is not None for rule in rules)
        print(
            f"{name}: {flagged:,} of {len(texts):,} flagged, {sum(seconds) / len(texts) * 1000:.2f} ms each"
        )
        if most is not None and flagged > most:
            missed.append(name)
    for name, unit in long_texts():
        text = (unit * (MEGABYTE // len(unit) + 1))[:MEGABYTE]
        (quarter_s, _), (whole_s, rule) = timed(text[: MEGABYTE // 4]), timed(text)
        print(f"{name}: {quarter_s:.2f} s for 250 kB, {whole_s:.2f} s for 1 MB, rule {rule}")
        if whole_s > MAX_GROWTH * quarter_s:
            missed.append(name)
    sys.exit(f"Missed: {', '.join(missed)}" if missed else 0)


if __name__ == "__main__":
    main()

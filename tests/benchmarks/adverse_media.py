"""The checklist on labelled sentences, each through a whole run.

`python -m tests.benchmarks.adverse_media FILE`, where the file is one that `kyb eval` takes.
"""

import sys
import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path

from kyb_cli.evaluation.sentences import load_sentences
from kyb_local.demo import Article, World
from tests.support.acme import ACME
from tests.support.results import codes
from tests.support.stack import Stack
from tests.support.world import inhabit

SOURCES = "companies_house,ofac_sdn,tavily"


def main(path):
    rows, raised, other_reasons = Counter(), Counter(), Counter()
    with tempfile.TemporaryDirectory() as home, Stack(Path(home)) as stack:
        for row in load_sentences(path):
            firm = replace(ACME, name=row.company.upper(), number=str(97000000 + row.line))
            news = Article(firm.name, f"https://news.example/{row.line}", "News", row.text)
            with inhabit(stack, World([firm], [news]), KYB_SOURCES=SOURCES):
                result = stack.run({"name": firm.name, "country": "GB", "number": firm.number})
            rows[row.label] += 1
            if "adverse_finding" in codes(result):
                raised[row.label] += 1
            other_reasons.update(codes(result) - {"adverse_finding"})
    for label, count in rows.items():
        print(f"{label}: {raised[label]} of {count} raised")
    print(f"Other reasons: {dict(other_reasons)}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))

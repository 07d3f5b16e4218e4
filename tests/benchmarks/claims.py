"""What grounding makes of claims that their quotes do, or do not, support.

`python -m tests.benchmarks.claims FILE`, on a CSV of `quote`, `claim` and `supported` (yes or no).
"""

import csv
import sys
from collections import Counter
from pathlib import Path

from kyb.domain.lookup import Provenance
from kyb.domain.run.company import Company
from kyb.domain.run.request import Request
from kyb.domain.run.research import Ungrounded
from kyb.domain.run.result import Facts
from kyb.domain.value import now
from kyb.research.grounding import ground
from kyb.research.pages import by_address
from kyb.research.prompt import Reported
from kyb.research.subject import Subject
from kyb.research.transcript import Citable

URL = "https://register.example/1"
COMPANY = Company(
    name="ACME LTD", country="GB", provenance=Provenance(source="file", url=URL, retrieved_at=now())
)
SUBJECT = Subject(Request(name=COMPANY.name, country="GB"), Facts(company=COMPANY))


def fate(quote, claim):
    # As a record of the company, so that only the wording is judged, and not whom the quote names.
    sources = by_address([Citable(source="file", url=URL, text=quote, concerns_subject=True)], SUBJECT)
    reported = Reported(source_url=URL, quote=quote, claim=claim, adverse=True, confidence=1)
    verdict = ground(reported, sources, SUBJECT)
    if isinstance(verdict, Ungrounded):
        return "ungrounded"
    return "shown apart, as unverified" if verdict.unverified_wording else "passed as evidence"


def main(path):
    with path.open(encoding="utf-8", newline="") as file:
        fates = Counter((row["supported"], fate(row["quote"], row["claim"])) for row in csv.DictReader(file))
    for (supported, what), count in sorted(fates.items()):
        print(f"Supported: {supported}; {what}: {count}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))

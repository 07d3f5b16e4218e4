"""How many innocent companies end `clear`, by country: `python -m tests.benchmarks.countries [COUNTRY...]`.

One that is not clear at once answers truthfully, with a document, and a person then verifies its owners.
`--no-aggregator` leaves OpenCorporates off.
"""

import argparse
import tempfile
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from kyb.api.client import path
from kyb.api.documents import attach_file
from kyb.domain.errors import KybError
from kyb.sources.gr_gemi.alphabet import romanised
from kyb_local.demo import Firm, Listed, Person, World
from tests.benchmarks.ordinary_companies import COMPANIES
from tests.support.national import across_borders
from tests.support.national.keyless import registers_of
from tests.support.stack import Stack

STAGES = ("at once", "after an answer", "after a verification")
NAMING_SHARES = ("GB", "CZ", "SK", "LV", "GR")
NUMBER_NEEDED = ("BR", "PL")
ONLY_AGGREGATED = ("US", "DE", "NL", "ES")


def declared(party, **fields):
    if isinstance(party, Firm):
        return {
            "name": party.name,
            "kind": "company",
            "number": party.number,
            "country": party.country,
            **fields,
        }
    is_greek = "Α" <= party.name[0] <= "Ω"
    name = romanised(party.name).title() if is_greek else party.name
    return {"name": name, "birth_date": f"{party.born}-12", **fields}


def owners_above(firm, owns=None):
    for stake in firm.owners:
        yield declared(stake.holder, roles=["owner"], pct=stake.pct, owns=owns)
        if isinstance(stake.holder, Firm):
            yield from owners_above(stake.holder, stake.holder.name)


def chart_of(firm, people):
    lines = [firm.name]
    for it in people:
        if "owner" in it["roles"]:
            lines.append(f"{it['name']} holds {it['pct']}% of {it['owns'] or firm.name}")
        else:
            lines.append(f"Director: {it['name']}")
    return "\n".join(lines)


def runs_of(stack, firm, reference, *, with_number):
    """The first run, the one after an answer, and the one after a verification, each only when asked for."""

    def run_after(route, **sent):
        run_id = stack.client.post(path("customers", reference, route), **sent)["run_id"]
        assert stack.workflow.wait(300)
        return stack.client.result(run_id)

    number = firm.number if with_number else None
    yield stack.run({"name": firm.name, "country": firm.country, "number": number, "reference": reference})
    people = [*owners_above(firm), *(declared(officer, roles=["director"]) for officer in firm.officers)]
    document = attach_file(stack.client, reference, "owners.txt", chart_of(firm, people).encode())
    yield run_after("answers", people=people)
    yield run_after("verification", document_id=document.document_id, reason="The chart agrees.")


def stage_cleared(runs):
    """Its place in `STAGES`, which is past their end for one that never clears, and what held it up."""
    holdups = []
    try:
        for stage, result in enumerate(runs):
            if result.assessment.outcome == "clear":
                return stage, holdups
            holdups.append(sorted({it.code for it in result.assessment.reasons if it.outcome != "clear"}))
    except KybError as refusal:
        holdups.append(str(refusal))
    return len(STAGES), holdups


def row(label, stages):
    counts = (sum(stage <= last for stage in stages) for last in range(len(STAGES)))
    cells = " | ".join(f"{count} ({count / len(stages):.0%})" for count in counts)
    return f"| {label} | {len(stages)} | {cells} |"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("countries", nargs="*")
    parser.add_argument("--no-aggregator", action="store_true")
    options = parser.parse_args()
    world = World(COMPANIES, listed=[Listed(Person("Tymur Dravenko", "1970-04"))])
    # It knows these companies and their officers, and none of their owners.
    aggregated = [
        replace(it, owners=()) for it in world.register.values() if it.country[:2] in ONLY_AGGREGATED
    ]
    aggregator = None if options.no_aggregator else World(aggregated)
    by_country = defaultdict(list)
    with (
        tempfile.TemporaryDirectory() as home,
        Stack(Path(home)) as stack,
        across_borders(stack, world, registers_of(world), aggregator=aggregator),
    ):
        for serial, firm in enumerate(COMPANIES):
            country = firm.country[:2]
            if country in (options.countries or [country]):
                # Every other request gives only a name.
                with_number = serial % 2 == 0 or country in NUMBER_NEEDED
                stage, holdups = stage_cleared(
                    runs_of(stack, firm, f"firm-{serial}", with_number=with_number)
                )
                by_country[country].append(stage)
                if holdups:
                    print(f"{firm.name} ({country}): {' -> '.join(map(str, holdups))}", flush=True)
    print(f"| Country | Companies | Clear {' | '.join(STAGES)} |")
    print(*(row(country, stages) for country, stages in by_country.items()), sep="\n")
    if with_shares := [stage for country in NAMING_SHARES for stage in by_country.get(country, ())]:
        print(row("Registers that name owners with shares", with_shares))
    print(row("All", [stage for stages in by_country.values() for stage in stages]))


if __name__ == "__main__":
    main()

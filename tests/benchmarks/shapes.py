"""How customers of every kind are accepted, and their twins stopped: `python -m tests.benchmarks.shapes`.

One that is not active at once answers truthfully, with a document, and a person then verifies the answer.
"""

import tempfile
from collections import defaultdict
from pathlib import Path

from kyb.api.client import path
from kyb.api.documents import attach_file
from kyb.domain.errors import KybError
from kyb.domain.run.kinds import kind, table
from kyb_local.demo import Listed, World
from tests.benchmarks.countries import NAMING_SHARES, STAGES, row
from tests.benchmarks.ordinary_shapes import INNOCENT, LISTED, shapes
from tests.support.national import across_borders
from tests.support.national.keyless import registers_of
from tests.support.stack import Stack


def document_for(shape):
    lines = [shape.request["name"]]
    for entry in shape.answer["people"]:
        roles = " and ".join(entry["roles"])
        share = f" {entry['pct']}%" if "pct" in entry else ""
        if "owns" in entry:
            holds = f"holds{share} of {entry['owns']}" if share else f"is {roles} of {entry['owns']}"
            lines.append(f"{entry['name']} {holds}.")
        else:
            lines.append(f"{entry['name']}, {roles}{share}")
    for party in (shape.request | shape.answer, *shape.answer["people"]):
        if party.get("entity_kind"):
            lines.append(f"{party['name']} is a {kind(party['entity_kind']).title.lower()}.")
        if party.get("ends"):
            lines.append(f"{party['name']}: {table().ends[party['ends']].title}, as its statutes say.")
    return "\n".join(lines).encode()


def runs_of(stack, shape, reference):
    """The first run, the one after an answer, and the one after a verification, each only when asked for."""

    def run_after(route, **sent):
        run_id = stack.client.post(path("customers", reference, route), **sent)["run_id"]
        assert stack.workflow.wait(300)
        return stack.client.result(run_id)

    yield stack.run(shape.request | {"reference": reference})
    document = attach_file(stack.client, reference, "parties.txt", document_for(shape))
    yield run_after("answers", **shape.answer)
    yield run_after("verification", document_id=document.document_id, reason="The document agrees.")


def follow(stack, shape, reference):
    """Its place in `STAGES` when it became active, or past their end if it never did, and its last run."""
    result = None
    try:
        for stage, result in enumerate(runs_of(stack, shape, reference)):
            if stack.client.customer(reference).status == "active":
                return stage, result
    except KybError as refusal:
        print(f"{shape.request['name']}: {refusal}")
    return len(STAGES), result


def outcomes(hidden):
    book = shapes(hidden)
    world = World([firm for shape in book for firm in shape.firms], listed=[Listed(LISTED)])
    with (
        tempfile.TemporaryDirectory() as home,
        Stack(Path(home)) as stack,
        across_borders(stack, world, registers_of(world)),
    ):
        return [(shape, *follow(stack, shape, f"shape-{serial}")) for serial, shape in enumerate(book)]


def main():
    groups, over_a_gap = defaultdict(list), 0
    for shape, stage, result in outcomes(INNOCENT):
        groups["All"].append(stage)
        if shape.request["country"] in NAMING_SHARES and shape.firms:
            groups["In a register that names shares, where there are any"].append(stage)
        if shape.names_shares:
            groups["Registers name the holders of all but a small part"].append(stage)
        if stage == len(STAGES):
            print(f"Never active: {shape.request['name']}: {[it.code for it in result.assessment.reasons]}")
        elif result.ownership.gaps:
            over_a_gap += 1
    print(f"| Shapes | Count | Active {' | '.join(STAGES)} |")
    print(*(row(label, stages) for label, stages in groups.items()), sep="\n")
    print(f"Active over an open gap: {over_a_gap}")
    twins = outcomes(LISTED)
    stopped = sum(stage == len(STAGES) and bool(result.screening.hits) for _, stage, result in twins)
    print(f"Twins stopped by a hit: {stopped} of {len(twins)}")


if __name__ == "__main__":
    main()

"""Checks a customer's timeline against the runs and documents beside it.

The status is not derived again, since the case rules may change between releases.
"""

from collections.abc import Callable, Iterator, Mapping

from pydantic import RootModel

from kyb.audit import layout
from kyb.audit.archive import Members, Mismatch, sha256
from kyb.audit.verify_run import CheckedRun, Contents, parse, verify_run
from kyb.domain.customer.acts.asking import Attached, Verified
from kyb.domain.customer.acts.decisions import Decided
from kyb.domain.customer.investigation import Investigation
from kyb.domain.customer.record import CustomerRecord
from kyb.domain.customer.review import Decision, Signed
from kyb.research.transcript import Citable


def verify_customer(
    members: Members, manifest: layout.Manifest
) -> tuple[CustomerRecord, list[CheckedRun], list[Mismatch]]:
    customer = parse(members, layout.CUSTOMER, CustomerRecord.model_validate_json)
    folders: dict[str, dict[str, Callable[[], bytes]]] = {}
    for name, read in members.openers.items():
        if name.startswith("runs/"):
            run_id, _, member = name.removeprefix("runs/").partition("/")
            folders.setdefault(run_id, {})[member] = read
    run_ids = customer.runs.keys()
    runs: list[CheckedRun] = []
    mismatches: list[Mismatch] = []
    problems = [
        *_of_timeline(customer, manifest),
        *(f"has no entry for run {run_id}" for run_id in folders if run_id not in run_ids),
    ]
    for run_id in run_ids:
        own_members = Members(folders.get(run_id, {}))
        contents, within = verify_run(own_members, run_id)
        mismatches += (
            mismatch.model_copy(update={"member": layout.run_folder(run_id) + mismatch.member})
            for mismatch in within
        )
        if contents:
            runs.append(CheckedRun.of(contents, own_members))
            problems += _against_run(customer, contents)
    mismatches += (Mismatch(member=layout.CUSTOMER, problem=problem) for problem in problems)
    mismatches += _documents(customer, members)
    mismatches += _investigations(members)
    return customer, runs, mismatches


def _of_timeline(customer: CustomerRecord, manifest: layout.Manifest) -> Iterator[str]:
    if (customer.customer_id, customer.latest_run_id) != (manifest.customer_id, manifest.run_id):
        yield f"disagrees with {layout.MANIFEST}"
    numbers = [entry.number for entry in customer.timeline]
    if numbers != list(range(1, len(numbers) + 1)) or len(numbers) != customer.last_entry:
        yield "has a timeline with an entry missing or out of order"
    if not customer.runs or tuple(customer.runs) != customer.run_ids:
        yield "lists other runs than its timeline does"
    attached = {entry.sha256 for entry in customer.timeline if isinstance(entry, Attached | Verified)}
    if attached != {document.sha256 for document in customer.documents}:
        yield "lists other documents than its timeline does"


def _against_run(customer: CustomerRecord, run: Contents) -> Iterator[str]:
    result, entry = run.result, customer.runs.get(run.result.run_id)
    verdict = result.status, result.assessment.outcome, result.assessment.risk
    if entry is None or (entry.status, entry.outcome, entry.risk) != verdict:
        yield f"gives run {result.run_id} another verdict than its result does"
    acts = [act for act in customer.timeline if isinstance(act, Signed) and act.run_id == result.run_id]
    for act in acts:
        if act.result_hash != run.result_hash:
            yield f"has entry {act.number}, which was signed on another result than run {result.run_id}'s"
    decisions = tuple(Decision.model_validate(dict(act)) for act in acts if isinstance(act, Decided))
    if decisions != run.review.decisions:
        yield f"has other decisions than {layout.run_folder(result.run_id)}{layout.REVIEW}"


def _documents(customer: CustomerRecord, members: Mapping[str, bytes]) -> Iterator[Mismatch]:
    for document in customer.documents:
        # By its id, since a later release may spell the file's name otherwise.
        folder = layout.document_folder(document.document_id)
        hashes = [sha256(members[name]) for name in members if name.startswith(folder)]
        if hashes != [document.sha256]:
            yield Mismatch(member=folder, problem="does not hold the document that was attached")


def _investigations(members: Mapping[str, bytes]) -> Iterator[Mismatch]:
    """Each quote that a model chose must stand in what its tools gave it."""
    for name in members:
        if not (name.startswith(layout.INVESTIGATIONS) and name.endswith(f"/{layout.INVESTIGATION}")):
            continue
        statements = parse(members, name, Investigation.model_validate_json).statements
        sources_name = name.removesuffix(layout.INVESTIGATION) + layout.SOURCES
        for statement in (it for it in statements if it.by == "model"):
            sources = parse(members, sources_name, RootModel[list[Citable]].model_validate_json).root
            own = [
                f"{it.title or ''}\n{it.text}"
                for it in sources
                if statement.source in (it.link, it.url) or it.url.startswith("urn:")
            ]
            if not all(any(line in text for text in own) for line in statement.quote.split("\n")):
                problem = f"quotes “{statement.quote[:200]}”, which does not stand in {statement.source}"
                yield Mismatch(member=name, problem=problem)

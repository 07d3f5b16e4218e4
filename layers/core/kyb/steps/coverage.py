"""What a run did and did not look at, read from its log and never from the model."""

from collections.abc import Iterator

from kyb.domain.run.logs import ProviderCall
from kyb.domain.run.report import Coverage
from kyb.domain.run.research import Research
from kyb.domain.run.result import Facts, Run, Setup
from kyb.research.accounts import with_pages
from kyb.screening.publishers import list_coverage
from kyb.sources.catalog import CATALOG, REGISTRIES
from kyb.storage.documents import PROVIDER_CALL, SETUP, UNANSWERED
from kyb.storage.folder import Folder


def coverage(folder: Folder, run: Run, facts: Facts, research: Research) -> tuple[Coverage, ...]:
    sources = (with_pages(row, research) for row in _sources(folder, run, folder.get(SETUP)))
    return (*sources, *list_coverage(facts.screening))


def _sources(folder: Folder, run: Run, setup: Setup | None) -> Iterator[Coverage]:
    # One at a time, since each reply can hold megabytes.
    calls = (ProviderCall.model_validate_json(body) for _, body in folder.rows(PROVIDER_CALL))
    last_outcomes = {(call.source, call.fingerprint): call.outcome for call in calls}
    unanswered = folder.all(UNANSWERED)
    not_offered = {
        missing.source: missing.detail for missing in unanswered if missing.status == "not_covered"
    }
    failures = {
        source: f"{CATALOG[source].title} did not answer every call."
        for (source, _), outcome in last_outcomes.items()
        if outcome not in ("answered", "not_found")
    } | {str(missing.source): missing.detail for missing in unanswered if missing.status != "not_covered"}
    asked = {source for source, _ in last_outcomes}
    elsewhere = {
        kind.source.name
        for kind in REGISTRIES
        if not any(kind.covers(run.request.country, capability) for capability in kind.capabilities)
    }
    # Two sources can do one job.
    done = {CATALOG[name].left_undone for name in asked if name not in failures}
    for name, source in CATALOG.items():
        left_undone = "" if source.left_undone in done else source.left_undone
        if name in failures:
            yield Coverage(source=name, status="unavailable", detail=failures[name])
        elif name in asked:
            yield Coverage(source=name, status="checked", detail=not_offered.get(name, source.caveat))
        elif name in elsewhere:
            continue
        elif setup and name not in setup.sources:
            yield Coverage(source=name, status="off", detail=left_undone)
        else:
            yield Coverage(source=name, status="not_searched", detail=left_undone)

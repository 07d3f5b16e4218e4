"""The reasons that public office and bans give. They are kept apart from the `sanctions` check."""

from kyb.domain.run.reasons import Code
from kyb.domain.run.report import Reason
from kyb.domain.run.screening import Hit, Screened
from kyb.screening.remote import BACKGROUND_SOURCES
from kyb.sources.declared import source_named
from kyb.verification.reasons import outage

_CODES = {"pep": Code.pep_potential, "disqualification": Code.director_disqualified}
_GROUNDS_NAMED = 3


def without_background(screened: Screened) -> Screened:
    hits = tuple(hit for hit in screened.screening.hits if hit.list not in BACKGROUND_SOURCES)
    return Screened(
        screening=screened.screening.model_copy(update={"hits": hits}),
        matchers=tuple(name for name in screened.matchers if name not in BACKGROUND_SOURCES),
        failures=tuple(failure for failure in screened.failures if failure.source not in BACKGROUND_SOURCES),
    )


def background_reasons(screened: Screened) -> list[Reason]:
    """A search that an address does not offer is like a source that is off: only coverage tells of it."""
    hits = [hit for hit in screened.screening.hits if hit.list in BACKGROUND_SOURCES and hit.is_open]
    outages = [
        outage(failure)
        for failure in screened.failures
        if failure.source in BACKGROUND_SOURCES and failure.status != "not_covered"
    ]
    return [*map(_alert, hits), *outages, *screened.notes]


def _alert(hit: Hit) -> Reason:
    named = "; ".join(hit.grounds[:_GROUNDS_NAMED])
    others = len(hit.grounds) - _GROUNDS_NAMED
    more = f"; and {others} more" if others > 0 else ""
    title = source_named(hit.list).title
    return Reason(
        code=_CODES[hit.topic],
        about=hit.id,
        message=f"{hit.party_name} may be {hit.matched_name} ({title}, entry {hit.entry_id}). {named}{more}.",
        source_url=hit.url,
    )

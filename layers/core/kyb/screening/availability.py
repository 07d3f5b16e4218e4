"""Which sanctions lists are on, why, and what would turn on the others."""

from kyb.domain.run.screening import ListVersion
from kyb.domain.sources import SourceState
from kyb.screening.failures import last_failure
from kyb.screening.library import list_versions
from kyb.screening.pointers import lists_in_use
from kyb.screening.publishers import list_title
from kyb.screening.publishers.official import PUBLISHERS
from kyb.settings import Settings
from kyb.sources.remedies import Remedies
from kyb.storage.lists import ListStore


def list_states(settings: Settings, store: ListStore, remedies: Remedies) -> list[SourceState]:
    return [
        _state(version, settings, remedies).with_outcomes(
            version.refreshed_at, last_failure(store, version.list)
        )
        for version in list_versions(store, lists_in_use(store, PUBLISHERS))
    ]


def _state(version: ListVersion, settings: Settings, remedies: Remedies) -> SourceState:
    name, is_on = version.list, version.own or version.list in settings.lists
    turn_on: str | None = f"kyb lists add {name} FILE" if version.own else remedies.fetch_list(name)
    if not is_on:
        why, turn_on = f"not in {remedies.list_of_sources}", remedies.enable(name)
    elif version.status == "missing":
        why = "not fetched yet"
    elif version.status == "stale":
        why = f"stale: last refreshed on {version.refreshed_at:%Y-%m-%d}"
    else:
        why, turn_on = f"{version.entries:,} entries, refreshed on {version.refreshed_at:%Y-%m-%d}", None
    return SourceState(
        source=name,
        title=list_title(name),
        kind="list",
        on=is_on,
        why=why,
        turn_on=turn_on,
        version=version.version,
        offers="sanctions screening",
    )

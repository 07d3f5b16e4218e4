"""Which sources are on, why, what would turn on the others, and how each has fared."""

from collections.abc import Collection

from kyb.domain.sources import SourceState
from kyb.settings import Settings
from kyb.sources.catalog import CATALOG, REGISTRIES
from kyb.sources.remedies import Remedies
from kyb.sources.source import Source
from kyb.storage.source_health import last_outcomes


def sources_in_use(settings: Settings, keys: Collection[str]) -> tuple[str, ...]:
    """`keys` names the sources that have a key."""
    return tuple(name for name, source in CATALOG.items() if _state(source, settings, keys, Remedies()).on)


def source_states(settings: Settings, keys: Collection[str], remedies: Remedies) -> list[SourceState]:
    return [
        _state(source, settings, keys, remedies).with_outcomes(*last_outcomes(source.provider(settings)))
        for source in CATALOG.values()
    ]


def _state(source: Source, settings: Settings, keys: Collection[str], remedies: Remedies) -> SourceState:
    self_hosted = source.self_hostable and settings.url(source.name)
    obstacles = {}
    if source.name not in settings.enabled:
        obstacles[f"not in {remedies.list_of_sources}"] = remedies.enable(source.name)
    if source.authorize and source.name not in keys and not self_hosted:
        obstacles["no key"] = remedies.give_key(source)
    if source.needs_contact and not settings.contact:
        obstacles["no contact address"] = remedies.give_contact()
    ready = "self-hosted" if self_hosted else "has a key" if source.authorize else "needs no key"
    registry = next((kind for kind in REGISTRIES if kind.source is source), None)
    return SourceState(
        source=source.name,
        title=source.title,
        kind="source",
        on=not obstacles,
        why=" and ".join(obstacles) or ready,
        turn_on=" ".join(obstacles.values()) or None,
        needs_key=bool(source.authorize),
        offers=source.offers,
        countries=tuple(sorted(registry.countries)) if registry and registry.countries else None,
        capabilities=tuple(sorted(registry.capabilities)) if registry else (),
    )

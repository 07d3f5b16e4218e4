"""Which sources are on, why, and what would turn on the others."""

from collections.abc import Collection

from kyb.domain.sources import SourceState
from kyb.settings import Settings, key_variable, url_variable
from kyb.sources.catalog import CATALOG, REGISTRIES
from kyb.sources.source import Source


def source_states(settings: Settings, keys: Collection[str]) -> list[SourceState]:
    """`keys` names the sources that have a key."""
    return [_state(source, settings, keys) for source in CATALOG.values()]


def _state(source: Source, settings: Settings, keys: Collection[str]) -> SourceState:
    self_hosted = source.self_hostable and settings.url(source.name)
    lacks_key = bool(source.authorize) and source.name not in keys and not self_hosted
    obstacles = {}
    if source.name not in settings.enabled:
        obstacles["not in KYB_SOURCES"] = f"Add {source.name} to KYB_SOURCES."
    if lacks_key:
        own_server = f", or {url_variable(source.name)} to your own server" if source.self_hostable else ""
        origin = f" from {source.key_from}" if source.key_from else ""
        obstacles["no key"] = f"Set {key_variable(source.name)} to a key{origin}{own_server}."
    if source.needs_contact and not settings.contact:
        obstacles["no contact address"] = "Set KYB_CONTACT to your e-mail address, which this source demands."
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

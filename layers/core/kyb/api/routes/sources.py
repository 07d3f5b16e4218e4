"""What the stack can consult."""

from kyb.api.routing import Area
from kyb.domain.sources import SourceState
from kyb.settings import load_settings

routes = Area()


@routes.get("/v1/sources")
def list_sources() -> list[SourceState]:
    """Each source and sanctions list: on or off, why, and what would turn it on."""
    # Imported here, since no other route needs the providers or the matcher.
    from kyb.screening.availability import list_states
    from kyb.sources.availability import source_states
    from kyb.storage.keys import sources_with_keys
    from kyb.storage.lists import BucketStore

    settings = load_settings()
    return [*source_states(settings, sources_with_keys()), *list_states(settings, BucketStore())]

"""Every source. Whatever needs only some of them starts sooner with `declared`."""

from kyb.domain.sources import SOURCES
from kyb.sources.declared import registries_among, source_named

CATALOG = {name: source_named(name) for name in SOURCES}
REGISTRIES = registries_among(SOURCES)

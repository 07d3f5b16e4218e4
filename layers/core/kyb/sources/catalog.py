"""Every source, as its own module declares it."""

from importlib import import_module

from kyb.domain.sources import SOURCES
from kyb.sources.registry import Registry
from kyb.sources.source import Source


def _declaration(name: str) -> type[Registry] | Source:
    """The registry or the plain source that the module of this name holds."""
    for member in vars(import_module(f"kyb.sources.{name}")).values():
        if isinstance(member, Source) and member.name == name:
            return member
        if member in Registry.__subclasses__() and member.source.name == name:
            registry: type[Registry] = member
            return registry
    raise LookupError(f"kyb.sources.{name} declares no source of that name")


_DECLARED = {name: _declaration(name) for name in SOURCES}

CATALOG = {name: it if isinstance(it, Source) else it.source for name, it in _DECLARED.items()}
REGISTRIES = tuple(it for it in _DECLARED.values() if not isinstance(it, Source))
"""In the order in which they are asked."""

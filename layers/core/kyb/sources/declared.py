"""A source, as its own module declares it. The module is imported when it is first asked for."""

from collections.abc import Collection
from functools import cache
from importlib import import_module

from kyb.domain.sources import SOURCES
from kyb.sources.registry import Registry
from kyb.sources.source import Source


def source_named(name: str) -> Source:
    declared = _declaration(name)
    return declared if isinstance(declared, Source) else declared.source


def registries_among(names: Collection[str | None]) -> list[type[Registry]]:
    """In the order in which they are asked."""
    declared = (_declaration(name) for name in SOURCES if name in names)
    return [it for it in declared if not isinstance(it, Source)]


@cache
def _declaration(name: str) -> type[Registry] | Source:
    """The registry or the plain source that the module of this name holds, or the package's `client`."""
    module = import_module(f"kyb.sources.{name}")
    if hasattr(module, "__path__"):
        module = import_module(".client", module.__name__)
    for member in vars(module).values():
        if isinstance(member, Source) and member.name == name:
            return member
        if member in Registry.__subclasses__() and member.source.name == name:
            registry: type[Registry] = member
            return registry
    raise LookupError(f"kyb.sources.{name} declares no source of that name")

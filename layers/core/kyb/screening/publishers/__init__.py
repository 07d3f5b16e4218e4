"""The official lists. `official` declares them, and the other modules read their files."""

from collections.abc import Iterator, Sequence
from datetime import timedelta

from kyb.domain.errors import BadInput
from kyb.domain.run.report import Coverage
from kyb.domain.run.screening import ListVersion, Screening
from kyb.screening.publishers.official import PUBLISHERS
from kyb.settings import Settings

_OLD_EDITION = timedelta(days=365)


def list_title(name: str) -> str:
    return PUBLISHERS[name].title if name in PUBLISHERS else f"firm's own list “{name}”"


def list_coverage(screening: Screening) -> Iterator[Coverage]:
    """A row for every official list, so that one that is off is never passed over in silence."""
    used = {version.list: version for version in screening.lists}
    for name in dict.fromkeys((*PUBLISHERS, *used)):
        if name not in used:
            yield Coverage(source=name, status="off", detail=f"The {list_title(name)} was not screened.")
        elif used[name].status == "current":
            yield Coverage(source=name, status="checked")
        else:
            detail = f"The {list_title(name)} is {used[name].status}."
            yield Coverage(source=name, status="unavailable", detail=detail)


def doubts(version: ListVersion) -> Iterator[str]:
    """Why a copy may lack parties who are listed today. Anyone can import a file, or mirror one."""
    if version.own:
        return
    publisher, published, refreshed = PUBLISHERS[version.list], version.published_at, version.refreshed_at
    if 0 < version.entries < publisher.fewest_entries:
        yield f"This copy of the {publisher.title} is a fragment (entries: {version.entries:,})."
    if version.lacks_aliases:
        yield f"This copy of the {publisher.title} was imported without its file of aliases."
    if published and refreshed and refreshed.date() - published.date() > _OLD_EDITION:
        yield f"This copy of the {publisher.title} was published on {published.date()}."


def list_name(name: str) -> str:
    if name not in PUBLISHERS:
        raise BadInput(f"There is no list {name!r}; choose from {', '.join(PUBLISHERS)}.")
    return name


def list_names(chosen: Sequence[str], settings: Settings) -> Sequence[str]:
    """The lists that may be downloaded: those chosen, or else all that are enabled."""
    for name in chosen:
        if list_name(name) not in settings.lists:
            raise BadInput(f"{name} is not enabled; add it to KYB_SOURCES.")
    return list(dict.fromkeys(chosen)) or settings.lists

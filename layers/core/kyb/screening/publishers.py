"""The official lists: who publishes each, where, and what being on it means."""

import base64
import gzip
import io
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta
from functools import partial

from pydantic import ValidationError

from kyb.domain.errors import BadInput, describe
from kyb.domain.run.ownership import SanctionsRegime
from kyb.domain.run.screening import ListVersion
from kyb.screening.entry import Edition
from kyb.screening.readers import eu, ofac, uk, un
from kyb.screening.readers.markup import in_file
from kyb.settings import Settings

MAX_FILE_BYTES = 250_000_000
_OLD_EDITION = timedelta(days=365)

_OFAC = "https://sanctionslistservice.ofac.treas.gov/api/download"
_SDN_FILES = ("SDN.CSV", "ALT.CSV", "ADD.CSV", "SDN_COMMENTS.CSV")
_NON_SDN_FILES = ("CONS_PRIM.CSV", "CONS_ALT.CSV", "CONS_ADD.CSV", "CONS_COMMENTS.CSV")
# Part of the published address, the same for everyone.
_EU_TOKEN = base64.b64encode(b"token-2017").decode().rstrip("=")


@dataclass(frozen=True)
class Publisher:
    title: str
    url: str
    reader: Callable[..., Edition]
    regime: SanctionsRegime | None
    """Whose ownership test this list's asset freezes feed."""
    fewest_entries: int
    """Far below its real length: anything shorter from the publisher is not the list."""
    published_as: tuple[str, ...]
    """The names that its main file goes by."""
    parts: tuple[str, ...] = ()
    """For a list in several files under `url`: entries, aliases, addresses and comments."""
    retry_waits_s: tuple[float, ...] = (0.5, 2)
    """After a server's error or a dropped connection."""

    def read(self, files: Sequence[bytes]) -> Edition:
        """Raises `BadInput`, saying why, for anything but a whole list."""
        try:
            unpacked = []
            for position, content in enumerate(files):
                with in_file(self.parts[position] if len(files) > 1 else ""):
                    unpacked.append(_unpacked(content))
            edition = self.reader(*unpacked)
        except ValidationError as error:
            raise BadInput(f"an entry is incomplete ({describe(error)})") from None
        except ValueError as error:
            raise BadInput(str(error)) from None
        if not edition.entries:
            raise BadInput("it has no entries")
        return edition


def _unpacked(content: bytes) -> bytes:
    if content.startswith(b"\x1f\x8b"):
        try:
            content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(MAX_FILE_BYTES + 1)
        except (OSError, EOFError, zlib.error):
            raise ValueError("it is a gzip file that is cut short or damaged") from None
    if len(content) > MAX_FILE_BYTES:
        raise ValueError(f"it is larger than {MAX_FILE_BYTES // 1_000_000} MB")
    if content[:1000].lstrip().lower().startswith((b"<!doctype html", b"<html")):
        raise ValueError("it is a web page")
    return content


PUBLISHERS = {
    "ofac_sdn": Publisher(
        title="OFAC SDN list",
        url=_OFAC,
        reader=partial(ofac.read, files=_SDN_FILES),
        regime="ofac",
        fewest_entries=8000,
        published_as=("SDN.CSV", "SDN.XML"),
        parts=_SDN_FILES,
    ),
    "ofac_non_sdn": Publisher(
        title="OFAC non-SDN list",
        url=_OFAC,
        reader=partial(ofac.read, files=_NON_SDN_FILES),
        regime=None,
        fewest_entries=100,
        published_as=("CONS_PRIM.CSV", "CONSOLIDATED.XML"),
        parts=_NON_SDN_FILES,
    ),
    "un": Publisher(
        title="UN Security Council consolidated list",
        url="https://scsanctions.un.org/resources/xml/en/consolidated.xml",
        reader=un.read,
        regime=None,
        fewest_entries=400,
        published_as=("consolidated.xml",),
    ),
    "eu": Publisher(
        title="EU financial sanctions list",
        url=f"https://webgate.ec.europa.eu/fsd/fsf/public/files/xmlFullSanctionsList_1_1/content?token={_EU_TOKEN}",
        reader=eu.read,
        regime="eu",
        fewest_entries=1500,
        published_as=("*.xml",),
        # Its server fails in bursts.
        retry_waits_s=(0.5, 1, 2, 4, 8, 15, 30),
    ),
    "uk": Publisher(
        title="UK Sanctions List",
        url="https://sanctionslist.fcdo.gov.uk/docs/UK-Sanctions-List.csv",
        reader=uk.read,
        regime="uk",
        fewest_entries=2000,
        published_as=("UK-Sanctions-List.csv", "UK-Sanctions-List.xml", "*.csv", "*.xml"),
    ),
}


def doubts(version: ListVersion) -> Iterator[str]:
    """Why a copy may lack parties who are listed today. Anyone can import a file, or mirror one."""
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

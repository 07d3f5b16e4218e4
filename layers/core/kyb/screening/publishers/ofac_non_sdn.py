"""OFAC's other lists, which restrict some dealings and freeze nothing."""

from functools import partial

from kyb.screening.publisher import Publisher
from kyb.screening.readers import ofac

_FILES = ("CONS_PRIM.CSV", "CONS_ALT.CSV", "CONS_ADD.CSV", "CONS_COMMENTS.CSV")

PUBLISHER = Publisher(
    title="OFAC non-SDN list",
    url=ofac.DOWNLOADS,
    reader=partial(ofac.read, files=_FILES),
    regime=None,
    fewest_entries=100,
    published_as=("CONS_PRIM.CSV", "CONSOLIDATED.XML"),
    parts=_FILES,
)

"""OFAC's list of Specially Designated Nationals."""

from functools import partial

from kyb.screening.publisher import Publisher
from kyb.screening.readers import ofac

_FILES = ("SDN.CSV", "ALT.CSV", "ADD.CSV", "SDN_COMMENTS.CSV")

PUBLISHER = Publisher(
    title="OFAC SDN list",
    url=ofac.DOWNLOADS,
    reader=partial(ofac.read, files=_FILES),
    regime="ofac",
    fewest_entries=8000,
    published_as=("SDN.CSV", "SDN.XML"),
    parts=_FILES,
)

"""What screening found, and against which lists."""

from datetime import datetime, timedelta
from typing import Any, Literal

from pydantic import Field

from kyb.domain.lookup import Missing
from kyb.domain.run.ownership import SanctionsRegime
from kyb.domain.run.report import Reason
from kyb.domain.value import Value, digest

HitStatus = Literal["confirmed", "potential", "discounted", "cleared"]
"""From the gravest down."""
Verdict = Literal["agrees", "within_two_years", "conflicts", "missing"]
"""`within_two_years` is for a birth year alone."""
Topic = Literal["sanction", "export_control", "own_list", "pep", "disqualification", "other"]

STALE_AFTER = timedelta(days=7)


class Comparison(Value):
    """One field of the party beside the same field of the list entry."""

    field: str
    party: str | None
    entry: str | None
    verdict: Verdict


class Quoted(Value):
    document_id: str
    """For what the customer typed, it is `message`, `description`, `source_of_funds` or `address`."""
    page: int
    quote: str

    @property
    def typed_in(self) -> str | None:
        return None if self.document_id.startswith("d-") else self.document_id.replace("_", " ")


class Hit(Value):
    id: str
    """The same in every run for the same party, list and entry."""
    party: str
    party_name: str
    list: str
    entry_id: str
    matched_name: str
    score: float
    status: HitStatus
    topic: Topic = "sanction"
    programmes: tuple[str, ...] = ()
    grounds: tuple[str, ...] = ()
    """The public offices or the bans that the hit rests on, each with its dates."""
    freezes_in: tuple[SanctionsRegime, ...] = ()
    """The regimes in which this entry is an asset freeze, and so passes down through ownership."""
    comparisons: tuple[Comparison, ...] = ()
    explanation: str = ""
    """How the words of the two names paired up, and which were left over."""
    url: str | None = None
    entry: dict[str, Any] = {}
    """The entry as it stood, for the auditor."""
    entry_hash: str
    """Changes when the entry does, which reopens a cleared hit."""
    former_entries: dict[str, str] = {}
    """Each id that the entry had before, with what `entry_hash` would be under that id."""
    document: Quoted | None = Field(None, exclude_if=lambda document: document is None)
    """Where the name stands, if it is known only from one of the customer's documents."""

    @property
    def is_open(self) -> bool:
        return self.status in ("confirmed", "potential")


class ListVersion(Value):
    list: str
    status: Literal["current", "stale", "missing"]
    version: str | None = None
    published_at: datetime | None = None
    refreshed_at: datetime | None = None
    entries: int = 0
    lacks_aliases: bool = False
    doubtful: bool = False
    """The copy that was screened is a fragment or an old edition, or lacks its aliases."""
    own: bool = Field(False, exclude_if=lambda own: not own)
    """The firm's own list, which no publisher refreshes and which never goes stale."""

    @property
    def fault(self) -> str | None:
        """Why a listing could be missed on it, in a word."""
        if self.status != "current":
            return self.status
        return "doubtful" if self.doubtful else None

    def as_of(self, moment: datetime) -> "ListVersion":
        """A copy goes stale with time, and so does a screening against it."""
        # One that was dated by a clock that ran ahead is of unknown age.
        is_stale = self.refreshed_at is not None and abs(moment - self.refreshed_at) > STALE_AFTER
        return self.model_copy(update={"status": "stale"}) if is_stale and not self.own else self


class Screening(Value):
    hits: tuple[Hit, ...] = ()
    lists: tuple[ListVersion, ...] = ()
    names_screened: int = 0
    unscreened_documents: tuple[str, ...] = Field((), exclude_if=lambda ids: not ids)
    """Those of the customer's for which the run had no time."""
    not_compared: tuple[str, ...] = ()
    """The parties whose every name is in a script that cannot be set beside the lists' Latin names."""


class Screened(Value):
    screening: Screening
    matchers: tuple[str, ...] = ()
    """The sources that were asked beside the lists."""
    failures: tuple[Missing, ...] = ()
    """Why one of them did not answer in full for every party."""
    notes: tuple[Reason, ...] = ()


class Matched(Value):
    """A remote matcher's answer about a few parties."""

    hits: tuple[Hit, ...] = ()
    notes: tuple[Reason, ...] = ()
    """What is worth knowing, and is no hit."""
    failure: Missing | None = None


def hit_id(party_id: str, list_name: str, entry_id: str) -> str:
    return "h-" + digest(party_id, list_name, entry_id)[:12]

"""Which questions are put to Wikidata."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple, TypeVar

from pydantic_core import from_json

from kyb.domain.lookup import Missing
from kyb.domain.run.logs import CallOutcome
from kyb.settings import RateLimit
from kyb.sources.fields import as_rows
from kyb.sources.source import Asker, Question, Reply, Source, throttling_with
from kyb.sources.wikidata.items import HUMAN, INSTANCE_OF, POSITION, Item, as_item_id, read_item

T = TypeVar("T")

ROWS_PER_SEARCH = 50
# One famous person is half a megabyte, and a reply may have eight.
ITEMS_PER_CALL = 10
_IN_FULL = "labels|aliases|descriptions|claims"
_NO_SUCH_ITEM = "no-such-entity"


def _classify(status: int, body: str) -> CallOutcome:
    """Errors arrive inside a 200. All but one are worth another try."""
    outcome = throttling_with(503)(status, body)
    if outcome == "answered":
        with suppress(ValueError, LookupError, TypeError):
            code = from_json(body)["error"]["code"]
            if code in ("ratelimited", "maxlag"):
                return "throttled"
            if code != _NO_SUCH_ITEM:
                return "outage"
    return outcome


def _question(operation: str, **params: str | int) -> Question:
    return Question(operation, "", {**params, "format": "json"})


def _by_label(name: str, limit: int = ROWS_PER_SEARCH) -> Question:
    return _question(
        "search", action="wbsearchentities", type="item", language="en", search=name, limit=limit
    )


def _among_office_holders(name: str) -> Question:
    query = f"{name} haswbstatement:{INSTANCE_OF}={HUMAN} haswbstatement:{POSITION}"
    return _question("search", action="query", list="search", srsearch=query, srlimit=ROWS_PER_SEARCH)


WIKIDATA = Source(
    name="wikidata",
    title="Wikidata",
    base_url="https://www.wikidata.org/w/api.php",
    offers="Politically exposed persons and their close family, in part. People's names are sent to it",
    left_undone="PEPs were not screened.",
    caveat="Wikidata is partial: no hit there does not show that a person is not politically exposed.",
    probe=_by_label("parliament", limit=1),
    probe_field="search",
    needs_contact=True,
    deadline_s=15,
    rate_limits=(RateLimit(calls=200, window_s=60),),
    calls_at_once=3,
    calls_per_run=1000,
    classify=_classify,
)


class _Found(NamedTuple):
    ids: list[str]
    complete: bool


class _Refused(NamedTuple):
    """One id that never existed spoils a whole call."""

    id: object


class Wikidata:
    """Gives what it could read, and remembers what it could not, so that one bad call loses no hit."""

    def __init__(self, asker: Asker) -> None:
        self.failure: Missing | None = None
        self.saw_every_namesake = True
        self.last_read: list[str] = []
        """The last item of each search among office holders that goes on. The closest come first."""
        self._asker = asker
        self._items: dict[str, Item | None] = {}

    def people_named(self, names: Sequence[str], guesses: Sequence[str]) -> list[Item]:
        """Office holders come first, and are all that `guesses` find. No name may hold an operator."""
        searches = [
            *((_among_office_holders(name), _read_full_text) for name in dict.fromkeys((*names, *guesses))),
            # A relative holds no position.
            *((_by_label(name), _read_labels) for name in dict.fromkeys(names)),
        ]
        ids: list[str] = []
        for question, read in searches:
            if found := self._ask(question, read):
                ids += found.ids
                self.saw_every_namesake &= found.complete
                if read is _read_full_text and not found.complete:
                    self.last_read += found.ids[-1:]
        items = {item.id: item for item in self.items(ids).values()}
        return [item for item in items.values() if HUMAN in item.values(INSTANCE_OF)]

    def items(self, ids: Iterable[str]) -> dict[str, Item]:
        """By the id that was asked for, which a merged item no longer has. A deleted one is left out."""
        wanted = list(dict.fromkeys(ids))
        new = [item_id for item_id in wanted if item_id not in self._items]
        self._items |= dict.fromkeys(new)
        for start in range(0, len(new), ITEMS_PER_CALL):
            self._items |= self._fetch(new[start : start + ITEMS_PER_CALL], _IN_FULL)
        return {item_id: item for item_id in wanted if (item := self._items[item_id])}

    def labels(self, ids: Sequence[str]) -> list[str]:
        """For countries, whose claims run to megabytes."""
        return [item.label for item in self._fetch(ids[:ITEMS_PER_CALL], "labels").values()]

    def _fetch(self, ids: Sequence[str], parts: str) -> dict[str, Item]:
        if not ids:
            return {}
        question = _question("items", action="wbgetentities", ids="|".join(ids), props=parts)
        answer = self._ask(question, partial(_read_items, ids))
        if not isinstance(answer, _Refused):
            return answer or {}
        if answer.id in ids:
            return self._fetch([item_id for item_id in ids if item_id != answer.id], parts)
        if len(ids) == 1:
            return {}
        return {key: item for item_id in ids for key, item in self._fetch([item_id], parts).items()}

    def _ask(self, question: Question, read: Callable[[Reply], T]) -> T | None:
        answer = self._asker.ask(WIKIDATA, question, read)
        if isinstance(answer, Missing):
            self.failure = self.failure or answer
            return None
        return answer


def _read_full_text(reply: Reply) -> _Found:
    answer = reply.json()["query"]
    ids = [as_item_id(row["title"]) for row in as_rows(answer["search"])]
    return _Found(ids, complete=int(answer.get("searchinfo", {}).get("totalhits", 0)) <= len(ids))


def _read_labels(reply: Reply) -> _Found:
    answer = reply.json()
    ids = [as_item_id(row["id"]) for row in as_rows(answer["search"])]
    return _Found(ids, complete="search-continue" not in answer)


def _read_items(asked: Sequence[str], reply: Reply) -> dict[str, Item] | _Refused:
    answer = reply.json()
    if "error" in answer:
        return _Refused(answer["error"].get("id"))
    entities = {
        entity.get("redirects", {}).get("from", key): entity for key, entity in answer["entities"].items()
    }
    if not entities:
        raise ValueError("even a deleted item has an entry")
    # A merged item may answer under its new id alone.
    unanswered = [item_id for item_id in asked if item_id not in entities]
    unasked = [entity for key, entity in entities.items() if key not in asked]
    if len(unanswered) == len(unasked):
        entities |= zip(unanswered, unasked, strict=True)
    return {
        key: read_item(entities[key]) for key in asked if key in entities and "missing" not in entities[key]
    }

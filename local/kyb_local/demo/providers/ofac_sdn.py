from collections.abc import Iterable
from datetime import date

from kyb_local.demo.wire import Received, Response
from kyb_local.demo.world import Firm, Listed, World

FIRST_ENTRY_ID = 90001
# A list with no entries would be refused as damaged.
_ALWAYS_LISTED = Listed(Firm("QHAZVRETH OXULMBRY FZE", "0"), aliases=["QHAZVRETH OXULMBRY SHIPPING"])

_Row = list[str | int | None]


def answer(world: World, request: Received) -> Response:
    entries = list(enumerate([*world.listed, _ALWAYS_LISTED], FIRST_ENTRY_ID))
    match request.path.upper():
        case "/SDN.CSV":
            return _file(_entry(entry_id, listed) for entry_id, listed in entries)
        case "/ALT.CSV":
            aliases = [(entry_id, alias) for entry_id, listed in entries for alias in listed.aliases]
            return _file(
                [entry_id, row, "aka", alias, None] for row, (entry_id, alias) in enumerate(aliases, 1)
            )
        case "/ADD.CSV":
            return _file([entry_id, entry_id, None, None, None, None] for entry_id, _ in entries)
        case "/SDN_COMMENTS.CSV":
            return _file([])
    return Response(status=404)


def _entry(entry_id: int, listed: Listed) -> _Row:
    party = listed.party
    unused: _Row = [None] * 7
    if isinstance(party, Firm):
        number = f"Company Number {party.number} ({party.country})."
        return [entry_id, party.name.upper(), None, "DEMO", *unused, number]
    details = [it for it in (party.born and f"DOB {_birth_date(party.born)}", listed.remarks) if it]
    remarks = f"{'; '.join(details)}." if details else None
    return [entry_id, party.surname_first, "individual", "DEMO", *unused, remarks]


def _birth_date(born: str) -> str:
    """`1970`, `May 1970` or `21 May 1970`."""
    form = ("%Y", "%b %Y", "%d %b %Y")[born.count("-")]
    return date.fromisoformat(f"{born}-01-01"[:10]).strftime(form)


def _file(rows: Iterable[_Row]) -> Response:
    lines = "".join(",".join(map(_cell, row)) + "\r\n" for row in rows)
    return Response(lines + "\x1a", headers={"Content-Type": "text/csv"})


def _cell(value: str | int | None) -> str:
    if isinstance(value, str):
        return '"' + value.replace('"', '""') + '"'
    return "-0- " if value is None else str(value)

"""Two of the demo's companies are asked who owns them, answer through their links, and are verified."""

from collections.abc import Callable
from typing import Any, NamedTuple

from kyb.api.client import Client, path
from kyb.api.documents import send_file
from kyb.domain.customer.attachment import Upload
from kyb.domain.run.result import Result


class _Script(NamedTuple):
    people: list[dict[str, Any]]
    file_name: str
    text: str
    reason: str


_SHAREHOLDERS: list[dict[str, Any]] = [
    {"name": "Jutta Tannwäldner", "roles": ["owner", "director"], "pct": 60, "birth_date": "1974-03-18"},
    {"name": "Orlemann Beteiligungen GmbH", "kind": "company", "roles": ["owner"], "pct": 40},
    {
        "name": "Falk Orlemann",
        "roles": ["owner"],
        "pct": 100,
        "owns": "Orlemann Beteiligungen GmbH",
        "birth_date": "1969-11-02",
    },
]
_LIST = """\
Liste der Gesellschafter der Tannwäldner Uhrwerke GmbH (invented)

Gesellschafter                 Geburtsdatum    Nennbetrag
Tannwäldner, Jutta             18.03.1974      12.500 EUR
Orlemann Beteiligungen GmbH                    10.000 EUR
Tannwäldner, Jutta             18.03.1974       2.500 EUR
Stammkapital                                   25.000 EUR

Mittelbar beteiligt: Orlemann, Falk, geboren am 02.11.1969, mit 100 % an der Orlemann Beteiligungen GmbH
"""

_TRUST = "The Fellowmere Family Trust"
_PARTIES: list[dict[str, Any]] = [
    {"name": _TRUST, "entity_kind": "trust", "roles": ["owner"], "pct": 100},
    {"name": "Hester Fellowmere", "roles": ["settlor"], "owns": _TRUST, "birth_date": "1946-07-09"},
    {"name": "Ambrose Quenby", "roles": ["trustee"], "owns": _TRUST, "birth_date": "1959-02-23"},
    {"name": "Rosalind Fellowmere", "roles": ["beneficiary"], "owns": _TRUST, "birth_date": "1976-10-30"},
]
_DEED = """\
Deed of The Fellowmere Family Trust (invented)

Settlor: Hester Fellowmere, born 9 July 1946
Trustee: Ambrose Quenby, born 23 February 1959
Beneficiary: Rosalind Fellowmere, born 30 October 1976
The Fellowmere Family Trust holds 100% of the shares of Fellowmere Textiles Ltd.
"""

_SCRIPTS: dict[str | None, _Script] = {
    "demo-german-answer": _Script(
        _SHAREHOLDERS,
        "Gesellschafterliste.txt",
        _LIST,
        "The list of shareholders names all three, with the declared shares.",
    ),
    "demo-owned-through-trust": _Script(
        _PARTIES, "Trust deed.txt", _DEED, "The deed names the settlor, the trustee and the beneficiary."
    ),
}


def must_be_asked(result: Result) -> bool:
    """Not when the demo runs again, for its verification then stands."""
    return result.request.reference in _SCRIPTS and result.assessment.outcome == "request_information"


def answer_and_verify(client: Client, reference: str, wait: Callable[[str], Result]) -> Result:
    """Plays the customer and then the analyst, after the company's first run. Returns its last run."""
    script = _SCRIPTS[reference]
    token = client.post(path("customers", reference, "link"))["token"]
    upload = Upload.model_validate(client.post(path("link", "uploads"), token=token))
    send_file(client, upload, script.text.encode())
    client.post(path("link", "documents"), token=token, upload_id=upload.upload_id, name=script.file_name)
    client.post(path("link", "answer"), token=token, people=script.people)
    wait(next(client.runs(reference)).run_id)
    verified = client.post(
        path("customers", reference, "verification"),
        document_id=client.customer(reference).documents[-1].document_id,
        reason=script.reason,
    )
    return wait(verified["run_id"])

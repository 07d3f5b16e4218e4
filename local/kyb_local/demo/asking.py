"""The demo's German company is asked who owns it, answers through its link, and is verified."""

from collections.abc import Callable

from kyb.api.client import Client, path
from kyb.api.documents import send_file
from kyb.domain.customer.attachment import Upload
from kyb.domain.run.result import Result

REFERENCE = "demo-german-answer"

_PEOPLE = [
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
_SHAREHOLDERS = """\
Liste der Gesellschafter der Tannwäldner Uhrwerke GmbH (invented)

1. Tannwäldner, Jutta, geboren am 18.03.1974      15.000 EUR    60 %
2. Orlemann Beteiligungen GmbH                    10.000 EUR    40 %
   Alleingesellschafter: Orlemann, Falk, geboren am 02.11.1969   100 %
"""


def must_be_asked(result: Result) -> bool:
    """Not when the demo runs again, for its verification then stands."""
    return result.request.reference == REFERENCE and result.assessment.outcome == "request_information"


def answer_and_verify(client: Client, wait: Callable[[str], Result]) -> Result:
    """Plays the customer and then the analyst, after the company's first run. Returns its last run."""
    token = client.post(path("customers", REFERENCE, "link"))["token"]
    upload = Upload.model_validate(client.post(path("link", "uploads"), token=token))
    send_file(client, upload, _SHAREHOLDERS.encode())
    client.post(
        path("link", "documents"), token=token, upload_id=upload.upload_id, name="Gesellschafterliste.txt"
    )
    client.post(path("link", "answer"), token=token, people=_PEOPLE)
    wait(next(client.runs(REFERENCE)).run_id)
    verified = client.post(
        path("customers", REFERENCE, "verification"),
        document_id=client.customer(REFERENCE).documents[-1].document_id,
        reason="The list of shareholders names all three, with the declared shares.",
    )
    return wait(verified["run_id"])

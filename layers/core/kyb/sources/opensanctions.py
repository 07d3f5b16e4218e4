"""OpenSanctions, or a self-hosted yente: politically exposed persons and further lists."""

from collections.abc import Sequence
from typing import Any
from urllib.parse import quote

from pydantic import Field

from kyb.domain.lookup import Missing
from kyb.domain.run.logs import CallOutcome
from kyb.domain.run.party import Party
from kyb.domain.value import Value
from kyb.sources.source import Asker, Question, Reply, Source, by_status

# yente scores ten times the limit in candidates for each party, and about 200 candidates a second.
PARTIES_PER_QUESTION = 4
MATCHES_PER_PARTY = 10
_SCHEMAS = {"person": "Person", "company": "Company", "other": "LegalEntity"}


class Entity(Value):
    id: str = Field(pattern=r"\S")
    caption: str
    schema_name: str = Field(alias="schema")
    score: float
    datasets: tuple[str, ...] = ()
    referents: tuple[str, ...] = ()
    """The ids that were merged into this one."""
    properties: dict[str, list[Any]]


class MatchedEntities(Value):
    entities: tuple[Entity, ...]
    complete: bool
    """False when the service has more matches than it sent."""


def _classify(status: int, body: str) -> CallOutcome:
    # A 429 here is the monthly quota, so waiting would not help.
    return "quota_spent" if status == 429 else by_status(status, body)


def _question(queries: Sequence[dict[str, Any]]) -> Question:
    return Question(
        "match",
        "/match/default",
        params={"algorithm": "logic-v2", "threshold": "0.7", "limit": MATCHES_PER_PARTY},
        body={"queries": {f"q{position}": query for position, query in enumerate(queries)}},
    )


OPENSANCTIONS = Source(
    name="opensanctions",
    title="OpenSanctions",
    base_url="https://api.opensanctions.org",
    offers="Politically exposed persons, and sanctions and watch lists beyond the five official ones",
    left_undone="PEPs were not screened.",
    probe=_question([{"schema": "Company", "properties": {"name": ["Example Trading"]}}]),
    probe_field="responses",
    authorize=lambda key: {"Authorization": f"ApiKey {key}"},
    key_from="https://www.opensanctions.org/api/",
    self_hostable=True,
    classify=_classify,
    deadline_s=30,
)


def entity_url(entity_id: str) -> str:
    return f"https://www.opensanctions.org/entities/{quote(entity_id, safe='')}/"


def match(asker: Asker, parties: Sequence[Party]) -> list[MatchedEntities] | Missing:
    """An answer for each party, in order."""

    def read(reply: Reply) -> list[MatchedEntities]:
        responses = reply.json()["responses"]
        return [_matches(responses[f"q{position}"]) for position in range(len(parties))]

    return asker.ask(OPENSANCTIONS, _question([_query(party) for party in parties]), read)


def _query(party: Party) -> dict[str, Any]:
    if party.kind == "person":
        details = {"birthDate": party.birth_date, "nationality": party.nationality}
    else:
        country = party.country and party.country[:2].lower()
        details = {"jurisdiction": country, "registrationNumber": party.number, "leiCode": party.lei}
    known = {name: [value] for name, value in details.items() if value}
    return {"schema": _SCHEMAS[party.kind], "properties": {"name": [party.name, *party.other_names], **known}}


def _matches(response: dict[str, Any]) -> MatchedEntities:
    if response.get("status", 200) != 200 or not isinstance(response["results"], list):
        raise ValueError("the query failed")
    entities = tuple(Entity.model_validate(row) for row in response["results"] if row["match"])
    return MatchedEntities(entities=entities, complete=response["total"]["value"] <= len(response["results"]))

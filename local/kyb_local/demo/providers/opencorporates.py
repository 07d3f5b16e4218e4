from typing import Any
from urllib.parse import unquote

from kyb.sources.opencorporates.companies import jurisdiction_code
from kyb_local.demo.wire import Received, Response
from kyb_local.demo.world import Firm, Person, Stake, World, days_ago, mentions


def answer(world: World, request: Received) -> Response:
    if not request.headers.get("x-api-token"):
        return Response({"error": {"message": "No token was sent"}}, 401)
    match request.path.split("/")[1:]:
        case ["companies", "search"]:
            return _page(request, "companies", [{"company": _record(it)} for it in _search(world, request)])
        case ["companies", code, number]:
            if firm := world.register.get((code.upper().replace("_", "-"), unquote(number))):
                officers = [{"officer": {**_party(it), "position": "director"}} for it in firm.officers]
                return _results({"company": _record(firm) | {"officers": officers}})
        case ["statements", "control_statements", "search"]:
            return _page(request, "statements", _statements(world, request))
    return Response({"error": {"message": "No such record"}}, 404)


def _results(results: dict[str, Any]) -> Response:
    return Response({"api_version": "0.4", "results": results})


def _page(request: Received, name: str, rows: list[dict[str, Any]]) -> Response:
    page, size = int(request.params.get("page", 1)), int(request.params.get("per_page", 30))
    counters = {
        "page": page,
        "per_page": size,
        "total_pages": -(-len(rows) // size),
        "total_count": len(rows),
    }
    return _results({name: rows[(page - 1) * size : page * size], **counters})


def _search(world: World, request: Received) -> list[Firm]:
    query = request.params.get("q", "")
    if request.params.get("fields") == "company_number":
        firms = [firm for firm in world.register.values() if firm.number == query]
    else:
        firms = world.firms_named(query)
    place = request.params.get("jurisdiction_code") or request.params.get("country_code", "")
    return [firm for firm in firms if jurisdiction_code(firm.country).startswith(place)]


def _record(firm: Firm) -> dict[str, Any]:
    return {
        **_party(firm),
        "incorporation_date": days_ago(firm.age_days),
        "current_status": firm.status.capitalize(),
        "inactive": firm.status == "dissolved",
        "registered_address_in_full": firm.address,
        "previous_names": [{"company_name": name} for name in firm.former_names],
        "source": {
            "publisher": "Example Registrar",
            "url": "https://registrar.example/",
            "retrieved_at": f"{days_ago(firm.refreshed_days_ago)}T00:00:00+00:00",
        },
    }


def _party(party: Person | Firm) -> dict[str, Any]:
    if isinstance(party, Person):
        return {"name": party.name, "date_of_birth": party.born, "nationality": party.nationality}
    code = jurisdiction_code(party.country)
    return {"name": party.name, "company_number": party.number, "jurisdiction_code": code}


def _statements(world: World, request: Received) -> list[dict[str, Any]]:
    ultimate_only = request.params.get("is_ultimate_beneficial_owner") == "true"
    return [
        {"statement": _statement(firm, stake, stake.holder)}
        for firm in world.firms_named(request.params.get("controlled_entity_name", ""))
        for stake in firm.owners
        if stake.holder
        and mentions(stake.holder.name, request.params.get("controlling_entities_name", ""))
        and (isinstance(stake.holder, Person) or not ultimate_only)
    ]


def _statement(firm: Firm, stake: Stake, holder: Person | Firm) -> dict[str, Any]:
    return {
        "controlled_entity": {"company": _party(firm)},
        "controlling_entities": [{"person" if isinstance(holder, Person) else "company": _party(holder)}],
        "ultimate_beneficial_owner": isinstance(holder, Person),
        "control_mechanisms": [
            {"mechanism_type": kind, "mechanism_properties": {share: stake.pct, "exercised_via": stake.via}}
            for kind, share in (
                ("share_ownership", "percentage_of_shares"),
                ("voting_rights", "voting_percentage"),
            )
        ],
        "other_attributes": {
            "notified_on": days_ago(firm.age_days),
            "ceased_on": days_ago(firm.age_days // 2) if stake.ceased else None,
        },
        "provenances": [{"source_url": "https://registrar.example/owners", "source_type": "external"}],
    }

"""Here a firm's `profile` holds whole tables, by the name of their operation."""

import json

from kyb.sources.lv_ur import client as tables
from kyb_local.demo import Firm
from kyb_local.demo.wire import Response
from kyb_local.demo.world import days_ago

_TABLES = {
    table.resource_id: table
    for table in vars(tables).values()
    if hasattr(table, "resource_id") and isinstance(table, tuple)
}


def answer(world, request):
    table = _TABLES[request.params["resource_id"]]
    if "q" in request.params:
        firms = [
            it for it in world.firms_named(json.loads(request.params["q"])["name"]) if it.country == "LV"
        ]
    else:
        number = json.loads(request.params["filters"])[table.column]
        firms = filter(None, [world.register.get(("LV", str(number)))])
    rows = [row | {table.column: int(firm.number)} for firm in firms for row in _rows(firm, table.operation)]
    start = int(request.params.get("offset", 0))
    page = rows[start : start + int(request.params["limit"])]
    return Response({"success": True, "result": {"records": page, "total": len(rows)}})


def _rows(firm, operation):
    form = "AS" if firm.name.startswith("Akciju") else "SIA"
    registered = f"{days_ago(firm.age_days)}T00:00:00"
    company = {
        "name": firm.name,
        "type": form,
        "registered": registered,
        "closed": " ",
        "address": firm.address,
    }
    people = [stake.holder for stake in firm.owners if stake.pct > 25 and not isinstance(stake.holder, Firm)]
    return {
        "company": [company],
        "officers": [row(officer) | {"position": "BOARD_MEMBER"} for officer in firm.officers],
        "shareholders" if form == "AS" else "members": [
            holding(it.holder, it.pct * 28) for it in firm.owners
        ],
        "beneficial_owners": list(map(beneficial_owner, people)),
        **firm.profile,
    }.get(operation, [])


def _birth(person):
    return {
        "latvian_identity_number_masked": f"12{person.born[5:]}{person.born[2:4]}-*****",
        "birth_date": "",
    }


def row(party):
    if not isinstance(party, Firm):
        return {
            "entity_type": "NATURAL_PERSON",
            "name": party.surname_first.replace(",", "").title(),
            **_birth(party),
        }
    if party.country != "LV":
        return {"entity_type": "FOREIGN_ENTITY", "name": party.name}
    return {
        "entity_type": "LEGAL_ENTITY",
        "name": party.name,
        "legal_entity_registration_number": int(party.number),
    }


def holding(party, shares):
    return row(party) | {"number_of_shares": shares, "share_nominal_value": 1, "share_currency": "EUR"}


def beneficial_owner(person, residence="LV"):
    forename, _, surname = person.name.rpartition(" ")
    return {
        "forename": forename,
        "surname": surname,
        "nationality": "LV",
        "residence": residence,
        **_birth(person),
    }

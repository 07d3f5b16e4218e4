from typing import Any

import iso3166

from kyb.domain.country import country_of
from kyb.domain.legal_forms import split_legal_form
from kyb_local.demo.wire import Received, Response
from kyb_local.demo.world import Firm, Person, Stake, World, days_ago, mentions

# Fewer than clients ask for, so that paging is exercised.
PAGE_SIZE = 35
_PSC = "person-with-significant-control"
_PLACES = {"GB": "England", "US-DE": "Delaware"}


def answer(world: World, request: Received) -> Response:
    if not request.headers.get("authorization", "").startswith("Basic "):
        return Response({"error": "No key was sent", "type": "ch:service"}, 401)
    match request.path.split("/")[1:]:
        case ["search", "companies"]:
            query = request.params.get("q", "")
            firms = world.firms_named(query)
            return _page(request, [_search_row(firm, query) for firm in firms if firm.country == "GB"])
        case ["company", number, *part] if firm := world.register.get(("GB", number)):
            return _about(firm, part, request)
    return Response({"errors": [{"error": "company-profile-not-found", "type": "ch:service"}]}, 404)


def _about(firm: Firm, part: list[str], request: Received) -> Response:
    match part:
        case []:
            return Response(_profile(firm))
        case ["officers"]:
            return _page(request, [_officer(officer) for officer in firm.officers])
        case ["persons-with-significant-control"]:
            stakes = [(position, stake) for position, stake in enumerate(firm.owners) if stake.pct > 25]
            return _page(request, [_owner(firm, position, stake) for position, stake in stakes])
        case ["persons-with-significant-control-statements"] if firm.statements:
            return _page(request, [{"statement": code} for code in firm.statements])
        case ["exemptions"] if firm.exempt:
            kind = "psc-exempt-as-trading-on-uk-regulated-market"
            exemption = {"exemption_type": kind, "items": [{"exempt_from": days_ago(firm.age_days)}]}
            return Response({"exemptions": {kind.replace("-", "_"): exemption}})
    return Response(status=404)


def _page(request: Received, rows: list[dict[str, Any]]) -> Response:
    start = int(request.params.get("start_index", 0))
    size = min(int(request.params.get("items_per_page", PAGE_SIZE)), PAGE_SIZE)
    items = rows[start : start + size]
    return Response(
        {"items": items, "start_index": start, "items_per_page": size, "total_results": len(rows)}
    )


def _summary(firm: Firm) -> dict[str, Any]:
    return {
        "company_number": firm.number,
        "company_status": firm.status,
        "date_of_creation": days_ago(firm.age_days),
        **({"date_of_cessation": days_ago(firm.age_days // 4)} if firm.status == "dissolved" else {}),
    }


def _search_row(firm: Firm, query: str) -> dict[str, Any]:
    matched = (" ".join(split_legal_form(name)[0]) for name in firm.former_names if mentions(name, query))
    return {
        **_summary(firm),
        "title": firm.name,
        "snippet": " · ".join(matched).upper(),
        "company_type": _type(firm),
        "address_snippet": firm.address,
    }


def _type(firm: Firm) -> str:
    return str(firm.profile.get("type", "plc" if firm.exempt else "ltd"))


def _profile(firm: Firm) -> dict[str, Any]:
    link = f"/company/{firm.number}"
    return {
        **_summary(firm),
        "company_name": firm.name,
        "type": _type(firm),
        "registered_office_address": {"address_line_1": firm.address},
        "previous_company_names": [{"name": name} for name in firm.former_names],
        "links": {"self": link, **({"exemptions": f"{link}/exemptions"} if firm.exempt else {})},
        **firm.profile,
    }


def _officer(officer: Person | Firm) -> dict[str, Any]:
    if isinstance(officer, Firm):
        return _party(officer) | {"officer_role": "corporate-director"}
    return _party(officer) | {"name": officer.surname_first, "officer_role": "director"}


def _owner(firm: Firm, position: int, stake: Stake) -> dict[str, Any]:
    row: dict[str, Any] = {
        "notified_on": days_ago(firm.age_days),
        "links": {"self": f"/company/{firm.number}/persons-with-significant-control/{position}"},
        **({"ceased_on": days_ago(firm.age_days // 2)} if stake.ceased else {}),
    }
    if stake.holder is None:
        return row | {"kind": f"super-secure-{_PSC}"}
    band = "75-to-100" if stake.pct >= 75 else "50-to-75" if stake.pct > 50 else "25-to-50"
    held = f"{band}-percent-as-{stake.via}" if stake.via else f"{band}-percent"
    return {
        **row,
        **_party(stake.holder),
        "kind": f"{'corporate-entity' if isinstance(stake.holder, Firm) else 'individual'}-{_PSC}",
        "natures_of_control": [f"ownership-of-shares-{held}", f"voting-rights-{held}"],
    }


def _party(party: Person | Firm) -> dict[str, Any]:
    if isinstance(party, Firm):
        place = _PLACES.get(party.country) or iso3166.countries[country_of(party.country)].name
        # Filers drop leading zeros.
        number = party.number.lstrip("0") if party.country == "GB" else party.number
        identification = {"country_registered": place, "registration_number": number}
        return {"name": party.name, "identification": identification}
    born = dict(zip(("year", "month"), map(int, party.born.split("-")), strict=False)) if party.born else None
    return {"name": party.name, "nationality": party.nationality, **({"date_of_birth": born} if born else {})}

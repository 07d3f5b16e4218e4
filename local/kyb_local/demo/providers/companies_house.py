from typing import Any

import iso3166

from kyb.domain.identity.country import country_of
from kyb.domain.identity.legal_forms import split_legal_form
from kyb_local.demo.providers import disqualified
from kyb_local.demo.wire import Received, Response
from kyb_local.demo.world import Firm, Person, Post, Stake, World, days_ago, mentions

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
        case ["search", "disqualified-officers"]:
            return _page(request, disqualified.search_rows(world, request.params.get("q", "")))
        case ["disqualified-officers", _, _] if record := disqualified.record(world, request.path):
            return Response(record)
        case ["company", number, *part] if firm := world.register.get(("GB", number)):
            return _about(firm, part, request)
    return Response({"errors": [{"error": "company-profile-not-found", "type": "ch:service"}]}, 404)


def _about(firm: Firm, part: list[str], request: Received) -> Response:
    match part:
        case []:
            return Response(_profile(firm))
        case ["officers"]:
            return _page(request, [_officer(post) for post in (*map(Post, firm.officers), *firm.posts)])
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


def _officer(post: Post) -> dict[str, Any]:
    row = _party(post.holder)
    if post.left_days_ago is not None:
        row["resigned_on"] = days_ago(post.left_days_ago)
    if isinstance(post.holder, Firm):
        return row | {"officer_role": f"corporate-{post.role}"}
    return row | {"name": post.holder.surname_first, "officer_role": post.role}


def _owner(firm: Firm, position: int, stake: Stake) -> dict[str, Any]:
    row: dict[str, Any] = {
        "notified_on": days_ago(firm.age_days),
        "links": {"self": f"/company/{firm.number}/persons-with-significant-control/{position}"},
        **({"ceased_on": days_ago(stake.ceased_days_ago)} if stake.ceased else {}),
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
    details = {
        "nationality": party.nationality,
        "date_of_birth": born,
        "country_of_residence": party.lives_in,
    }
    return {"name": party.name} | {field: value for field, value in details.items() if value}

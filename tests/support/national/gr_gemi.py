from kyb_local.demo import Firm
from kyb_local.demo.wire import Response
from kyb_local.demo.world import days_ago
from tests.support.national.numbers import afm

FATHER = "ΠΑΥΛΟΣ"


def answer(world, request):
    if not request.headers.get("api_key"):
        return Response({}, 401)
    if request.path != "/companies":
        firm = world.register.get(("GR", request.path.split("/")[-1]))
        return Response(_record(firm)) if firm else Response(status=404)
    named = world.firms_named(request.params["name"]) if "name" in request.params else world.register.values()
    records = [_record(firm) for firm in named if firm.country == "GR"]
    rows = [record for record in records if request.params.get("afm", record["afm"]) == record["afm"]]
    return Response({"searchMetadata": {"totalCount": len(rows)}, "searchResults": rows})


def _record(firm):
    partners = [
        person(
            stake.holder,
            "Εταίροι",
            "Μέλος",
            percentage=f"{stake.pct}%",
            dtTo=days_ago(100) if stake.ceased else None,
        )
        for stake in firm.owners
    ]
    board = [person(it, "Διοικητικό συμβούλιο", "Πρόεδρος", dtTo=days_ago(-400)) for it in firm.officers]
    return {
        "arGemi": firm.number,
        "afm": afm(int(firm.number) // 1000),
        "coNameEl": firm.name,
        "status": {"id": 3, "descr": "Ενεργή"},
        "street": "ΔΟΚΙΜΗΣ",
        "city": None,
        "isBranch": False,
        "incorporationDate": days_ago(firm.age_days),
        "persons": partners + board,
        **firm.profile,
    }


def person(party, category, role, **fields):
    if isinstance(party, Firm):
        names = {"personName": None, "businessName": party.name}
    else:
        names = {"personName": f"{party.surname_first.replace(',', '')} {FATHER} ", "businessName": None}
    return {**names, "category": category, "role": role, "percentage": "-", **fields}

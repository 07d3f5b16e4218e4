from kyb_local.demo import Firm
from kyb_local.demo.wire import Response
from kyb_local.demo.world import days_ago

_ABSENT = Response({"kod": "NENALEZENO", "popis": "Nenalezeno"}, 404)


def answer(world, request):
    _, kind, number = request.path.split("/")
    if number == "vyhledat":
        rows = [_basic(it) for it in world.firms_named(request.body["obchodniJmeno"]) if it.country == "CZ"]
        return Response({"pocetCelkem": len(rows), "ekonomickeSubjekty": rows})
    if not (firm := world.register.get(("CZ", number))):
        return _ABSENT
    if kind == "ekonomicke-subjekty":
        return Response(_basic(firm))
    # A firm with no officer stands for a sole trader.
    return Response({"icoId": number, "zaznamy": [_record(firm)]}) if firm.officers else _ABSENT


def _basic(firm):
    return {
        "ico": firm.number,
        "obchodniJmeno": firm.name,
        "sidlo": {"kodStatu": "CZ", "textovaAdresa": firm.address},
        "pravniForma": "121" if firm.name.endswith("a.s.") else "112" if firm.officers else "101",
        "datumVzniku": days_ago(firm.age_days),
    }


def _record(firm):
    basic = _basic(firm)
    holders = [_struck(stake) | entry(stake.holder) for stake in firm.owners]
    members = [_struck(stake) | member(stake.holder, _size(stake.pct)) for stake in firm.owners]
    is_joint_stock = basic["pravniForma"] == "121"
    return {
        "primarniZaznam": True,
        "obchodniJmeno": [{"hodnota": firm.name}],
        "pravniForma": [{"hodnota": basic["pravniForma"]}],
        "adresy": [{"adresa": basic["sidlo"], "typAdresy": "SIDLO"}],
        "stavSubjektu": "AKTIVNI",
        "datumZapisu": basic["datumVzniku"],
        "statutarniOrgany": [{"clenoveOrganu": list(map(entry, firm.officers))}],
        **(
            {"akcionari": [{"clenoveOrganu": holders}]}
            if is_joint_stock
            else {"spolecnici": [{"spolecnik": members}]}
        ),
        **firm.profile,
    }


def _size(pct):
    return {"typObnos": "PROCENTA", "hodnota": str(pct).replace(".", ";")}


def _struck(stake):
    return {"datumVymazu": days_ago(100)} if stake.ceased else {}


def member(party, *sizes):
    return {"osoba": entry(party), "podil": [{"velikostPodilu": size} for size in sizes]}


def entry(party):
    if isinstance(party, Firm):
        number = {"ico": party.number} if party.country == "CZ" else {}
        return {
            "pravnickaOsoba": {
                "obchodniJmeno": party.name,
                "adresa": {"kodStatu": party.country[:2]},
                **number,
            }
        }
    given, _, surname = party.name.upper().rpartition(" ")
    person = {"jmeno": given, "prijmeni": surname, "datumNarozeni": f"{party.born}-12"}
    return {
        "fyzickaOsoba": person | {"adresa": {"kodStatu": "CZ"}},
        "clenstvi": {"funkce": {"nazev": "jednatel"}},
    }

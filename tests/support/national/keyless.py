"""A world's French, Norwegian and Polish firms, as their registers show them.

A firm with no officer stands for a sole trader.
"""

from kyb_local.demo import Firm
from tests.support import wire_records as wire
from tests.support.keyless import Registers

POLISH_CAPITAL = 50_000


def registers_of(world):
    registers = Registers()
    filings = {"FR": _file_french, "NO": _file_norwegian, "PL": _file_polish}
    for firm in world.register.values():
        if firm.country in filings:
            filings[firm.country](firm, registers)
    return registers


def _file_french(firm, registers):
    officers = []
    for officer in firm.officers:
        given, _, surname = officer.name.upper().rpartition(" ")
        names = {"nom": surname, "prenoms": given, "date_de_naissance": officer.born}
        officers.append(names | {"qualite": "Président de SAS", "type_dirigeant": "personne physique"})
    form = "5710" if officers else "1000"
    fields = {"dirigeants": officers, "nature_juridique": form, **firm.profile}
    registers.french.append(wire.french(firm.number, firm.name, **fields))


def _file_norwegian(firm, registers):
    if firm.officers:
        registers.norwegian.append(wire.norwegian(firm.number, firm.name, **firm.profile))
        person, role = firm.officers[0], ("LEDE", "Styrets leder")
    else:
        registers.norwegian.append(wire.norwegian(firm.number, firm.name, ("ENK", "Enkeltpersonforetak")))
        person, role = firm.owners[0].holder, ("INNH", "Innehaver")
    roles = wire.roles(*role, person.name)
    roles["rollegrupper"][0]["roller"][0]["person"]["fodselsdato"] = f"{person.born}-12"
    registers.pages["no_brreg", f"/enheter/{firm.number}/roller"] = roles
    for stake in firm.owners:
        if isinstance(parent := stake.holder, Firm):
            link = {"knytningsform": {"kode": "KDAT"}, "grunnlag": f"{stake.pct}%"}
            child = {"organisasjonsnummer": firm.number, "navn": firm.name, **link}
            group = {"organisasjonsnummer": parent.number, "navn": parent.name, "children": [child]}
            registers.pages["no_brreg", f"/konsernstruktur/{firm.number}"] = group


def _file_polish(firm, registers):
    holders = [
        _polish_party(stake.holder)
        | {
            "posiadaneUdzialy": f"UDZIAŁY O ŁĄCZNEJ WARTOŚCI {POLISH_CAPITAL * stake.pct // 100},00 ZŁ",
            "czyPosiadaCaloscUdzialow": stake.pct == 100,
        }
        for stake in firm.owners
    ]
    board = [_polish_party(officer) | {"funkcjaWOrganie": "PREZES ZARZĄDU"} for officer in firm.officers]
    second_section = {"reprezentacja": {"sklad": board}}
    registers.extracts.append(wire.extract(firm.number, firm.name, None, holders, dzial2=second_section))


def _polish_party(party):
    if isinstance(party, Firm):
        return {"nazwa": party.name, "krs": {"krs": party.number if party.country == "PL" else "0" * 10}}
    given, surname = (word[0].upper().ljust(len(word), "*") for word in party.name.split())
    return {"nazwisko": {"nazwiskoICzlon": surname}, "imiona": {"imie": given}}

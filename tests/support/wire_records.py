"""Invented companies, in the wire shapes of the registers that need no key. Check digits are right."""

from stdnum import luhn
from stdnum.iso7064 import mod_97_10

from tests.support.keyless import Registers


def lei(serial):
    body = f"INVENT00{serial:010}"
    return body + mod_97_10.calc_check_digits(body)


def siren(serial):
    body = f"99{serial:06}"
    return body + luhn.calc_check_digit(body)


def lei_record(serial, name, country, number=None, *, at="RA000242", former=(), parent=False, **entity):
    links = {"links": {"lei-record": "", "relationship-record": ""}}
    return {
        "id": lei(serial),
        "attributes": {
            "lei": lei(serial),
            "entity": {
                "legalName": {"name": name},
                "otherNames": [{"name": it, "type": "PREVIOUS_LEGAL_NAME"} for it in former],
                "legalAddress": {"addressLines": [f"{serial} Main"], "city": "Town", "country": country[:2]},
                "registeredAt": {"id": at},
                "registeredAs": number,
                "jurisdiction": country,
                "category": "GENERAL",
                "status": "ACTIVE",
                "creationDate": "2009-03-01T23:00:00Z",
                **entity,
            },
            "registration": {"status": "ISSUED", "lastUpdateDate": "2020-01-01T00:00:00Z"},
        },
        "relationships": {"direct-parent": links} if parent else {},
    }


def masked(**fields):
    return {"nazwisko": {"nazwiskoICzlon": "K*****"}, "imiona": {"imie": "A***"}, **fields}


def extract(number, name, nip, holders=(), book="P", **sections):
    return {
        "odpis": {
            "naglowekA": {"rejestr": f"Rej{book}", "numerKRS": number, "dataRejestracjiWKRS": "03.02.2014"},
            "dane": {
                "dzial1": {
                    "danePodmiotu": {"nazwa": name, "identyfikatory": {"nip": nip}},
                    "siedzibaIAdres": {
                        "adres": {"ulica": "UL. PRÓBNA", "nrDomu": "1", "miejscowosc": "ŁÓDŹ"}
                    },
                    "wspolnicySpzoo": list(holders),
                    "kapital": {"wysokoscKapitaluZakladowego": {"wartosc": "50000,00"}},
                },
                "dzial2": {"reprezentacja": {"sklad": [masked(funkcjaWOrganie="PREZES ZARZĄDU")]}},
                **sections,
            },
        }
    }


def taxpayer(nip, name, krs=None, accounts=(), status="Czynny"):
    return {"nip": nip, "name": name, "krs": krs, "statusVat": status, "accountNumbers": list(accounts)}


def french(number, name, role="Président de SAS", **fields):
    officer = {"nom": "VERLAINE", "prenoms": "ODILE", "qualite": role, "type_dirigeant": "personne physique"}
    return {
        "siren": number,
        "nom_complet": name,
        "etat_administratif": "A",
        "nature_juridique": "5710",
        "date_creation": "2012-04-02",
        "siege": {"adresse": f"{number[-3:]} RUE FICTIVE 69001 LYON"},
        "dirigeants": [officer],
        **fields,
    }


def norwegian(number, name, form=("AS", "Aksjeselskap"), **fields):
    return {
        "organisasjonsnummer": number,
        "navn": name,
        "organisasjonsform": {"kode": form[0], "beskrivelse": form[1]},
        "stiftelsesdato": "2011-06-01",
        "forretningsadresse": {"adresse": ["Prøveveien 2"], "postnummer": "0150", "poststed": "OSLO"},
        "konkurs": False,
        "registrertIMvaregisteret": True,
        **fields,
    }


def roles(code, title, name="Sunniva Tindvik"):
    given, surname = name.split()
    person = {"navn": {"fornavn": given, "etternavn": surname}, "fodselsdato": "1979-03-14"}
    return {"rollegrupper": [{"roller": [{"type": {"kode": code, "beskrivelse": title}, "person": person}]}]}


def verdict(vat, name="---"):
    return {"countryCode": vat[:2], "vatNumber": vat[2:], "valid": True, "name": name, "address": "---"}


KRS, NIP, ACCOUNT = "0009990001", "9990000014", "08999000000000000000000001"
POLISH_NAME = "WIERZBEX SPÓŁKA Z OGRANICZONĄ ODPOWIEDZIALNOŚCIĄ"
SIREN, FRENCH_TRADER = siren(1), siren(50)
ORGNR, PROPRIETOR = "999000002", "999000010"
GERMAN_VAT, DUTCH_VAT = "DE999000009", "NL999000019B01"


def invented():
    """A clean company or two in each register."""
    return Registers(
        leis=[
            lei_record(1, "Falkenried Maschinen GmbH", "DE", "HRB 99001", parent=True),
            lei_record(2, POLISH_NAME, "PL", KRS, at="RA000484", former=["TOPOLEX SP. Z O.O."]),
        ],
        extracts=[extract(KRS, POLISH_NAME, NIP, [masked(czyPosiadaCaloscUdzialow=True)])],
        taxpayers=[taxpayer(NIP, POLISH_NAME, KRS, [ACCOUNT])],
        french=[
            french(SIREN, "BRUMELLE ET FILS"),
            french(FRENCH_TRADER, "ODILE VERLAINE (ATELIER)", nature_juridique="1000", dirigeants=[]),
        ],
        norwegian=[
            norwegian(ORGNR, "TÅKEFJELL AS"),
            norwegian(PROPRIETOR, "TINDVIK SNEKKERI", ("ENK", "Enkeltpersonforetak")),
        ],
        verdicts=[
            verdict(GERMAN_VAT),
            verdict(DUTCH_VAT, "MOLENWIEK B.V."),
            verdict(f"PL{NIP}", POLISH_NAME),
        ],
        pages={
            ("gleif", f"/lei-records/{lei(1)}/direct-parent"): {
                "data": lei_record(3, "Zorvik Industrial Holding AG", "CH", "CHE-999.000.001")
            },
            ("no_brreg", f"/enheter/{ORGNR}/roller"): roles("LEDE", "Styrets leder"),
            ("no_brreg", f"/enheter/{PROPRIETOR}/roller"): roles("INNH", "Innehaver"),
        },
    )

"""A listed name is found however a document writes it, and ordinary words raise no alarm."""

import pytest

from kyb.documents.candidates import names_in
from kyb.documents.files import read_file
from kyb.documents.screening import OutOfTime, hits_on
from kyb.screening.entry import Entry
from kyb.screening.index import Index

LISTED = {
    "VELIKANOV, Boris Arkadyevich": "person",
    "AL-ZUHAYRI, Nawwaf": "person",
    "KRASNOLIT TRADING LLC": "company",
    "ZORVANEFT": "company",
    "GENERAL MEETING LTD": "company",
    "HORIZON": "company",
    "SILVER TERN": "craft",
    "Ossian Tarrowby": "unknown",
}
INDEX = Index.build([Entry(id=name, kind=kind, names=(name,)) for name, kind in LISTED.items()])
BORIS, NAWWAF, KRASNOLIT, ZORVANEFT, *_ = LISTED


def found(text, **limit):
    names = names_in(read_file("a.txt", text.encode()).lines, [])
    return [(hit.entry_id, named.quote) for named, hit in hits_on(names, "ofac_sdn", INDEX, **limit)]


@pytest.mark.parametrize(
    ("text", "entry"),
    [
        ("Witnessed by Boris Velikanov, notary.", BORIS),
        ("VELIKANOV, Boris   Berlin   20.000 EUR", BORIS),
        ("Nr | Surname | First name\n1 | Velikanov | Boris", BORIS),
        ("Surname: Velikanov\nFirst name: Boris", BORIS),
        ("PASSPORT\nSurname\nVELIKANOV\nGiven names\nBORIS\nNationality\nUTOPIAN", BORIS),
        ("Surname/Nom (1)     Sex\nVELIKANOV           M\nGiven names/Prénoms (2)\nBORIS", BORIS),
        ("First name: Boris\nSex: Male\nDate of birth: 3 April 1961\nSurname: Velikanov", BORIS),
        ("PASSPORT\nP<UTOVELIKANOV<<BORIS<ARKADYEVICH<<<<<<<<<<<", BORIS),
        ("PASSPORT\nPDUTOVELIKANOV<<BORIS<<<<<<<<<<<<<<<<<<<<<<<", BORIS),
        ("IDENTITY CARD\nAL<ZUHAYRI<<NAWWAF<<<<<<<<<<<<", NAWWAF),
        (
            "Surname | Born | Land | Forename\nLee | 1980 | Eire | Ann\nVelikanov | 1961 | Cyprus | Boris",
            BORIS,
        ),
        ("Name | Geburtsname | Vorname\nVelikanov | Schmidt | Boris", BORIS),
        ("1.Nazwisko / Nazwa lub firma VELIKANOV\n2.Imiona BORIS\n3.Numer PESEL ---", BORIS),
        ('{\n "firstName": "Boris",\n "lastName": "Velikanov"\n}', BORIS),
        ("This is to certify that\nB O R I S   V E L I K A N O V", BORIS),
        ("2   Boris         4 Quay Street\n    Arkadyevich   Leeds\n    Velikanov     England", BORIS),
        ("    Boris       4 Quay Street\n2   Arkadyevich Leeds, West\n    Velikanov   Yorkshire", BORIS),
        ("Фамилия: Великанов\nИмя: Борис\nОтчество: Аркадьевич", BORIS),
        ("Soyadı: Velikanov\nAdı: Boris", BORIS),
        ("Фамилия Великанов\nИмя Борис", BORIS),
        ("Nom   VELIKANOV   Prénoms   Boris", BORIS),
        ("The rest was taken up by Mr Boris\nVelikanov of Berlin.", BORIS),
        ("The rest was taken up by Boris Veli-\nkanov of Berlin.", BORIS),
        ("IT IS AGREED THAT CHAIRMAN BORIS VELIKANOV HOLDS FORTY SHARES", BORIS),
        ("Owner: boris velikanov, 40%", BORIS),
        ("the owner is boris velikanov and nobody else", BORIS),
        ("Subject: Owners\nhi, my partner boris velikanov holds the rest.\nTom Reilly", BORIS),
        ("surname: velikanov\nfirst name: boris", BORIS),
        ("Surname: Tarrowby\nForename: Ossian", "Ossian Tarrowby"),
        ("Holder Bo\u200bris Veli\u00adkanov", BORIS),
        ("Участник: Великанов Борис Аркадьевич", BORIS),
        ("Signed for the board by Nawwaf al-Zuhayri today", NAWWAF),
        ("a loan from Krasnolit Trading, LLC was repaid", KRASNOLIT),
        ("Oil is bought from Zorvaneft each month.", ZORVANEFT),
    ],
)
def test_a_listed_name_is_found_once(text, entry):
    assert [entry_id for entry_id, _ in found(text)] == [entry]


@pytest.mark.parametrize(
    "text",
    [
        "Minutes of the General Meeting\nGENERAL MEETING",
        "Horizon\nHorizon House, 4 Velikanov Street",
        "Silver Tern",
        "Surname\nLENZKAMP\nGiven names\nBORIS\nP<UTOLENZKAMP<<BORIS<<<<<<<<",
        "Subject: Plans\nhi, a general meeting is on the horizon.",
        "Surname | Born | First name\nVelikanov | 1980 | Irina\nLenzkamp | 1961 | Boris",
        "2   Boris         4 Quay Street\n    Arkadyevich   Leeds\n    Lenzkamp      England",
        "Soyadı: Velikanov\nAdı: Irina",
        "Director: Irina Velikanov\nSecretary: Boris Lenzkamp",
        "Boris Lenzkamp | 60%\nIrina Velikanov | 40%",
        "京都市上京区河原町通今出川下る二丁目",
    ],
)
def test_headings_addresses_and_other_people_are_not(text):
    assert not found(text)


MINUTES = "The Board met, and the accounts for the year were laid before it.\n" * 40


@pytest.mark.parametrize(
    ("sentence", "entries"),
    [
        ("The rest is held for boris velikanov under a side letter.", [BORIS]),
        ("The rest is held for Boris velikanov.", [BORIS]),
        ("The rest is held for velikanov, boris and others.", [BORIS]),
        ("All the rest of it is held for boris\nvelikanov under a side letter.", [BORIS]),
        ("Остальное держит великанов борис по договору.", [BORIS]),
        ("It was signed by nawwaf al-zuhayri on that day.", [NAWWAF]),
        ("A loan from krasnolit trading llc was repaid in full.", [KRASNOLIT]),
        ("A general meeting is on the horizon, as is a silver tern.", []),
        ("It is held for boris lenzkamp and irina velikanov by the bank.", []),
    ],
)
def test_a_name_in_lower_case_is_found_in_a_long_text(sentence, entries):
    hits = found(f"{MINUTES}{sentence}\n{MINUTES}")
    assert [entry_id for entry_id, _ in hits] == entries
    assert all(sentence.split()[3] in quote for _, quote in hits)


def test_running_out_of_time_is_never_taken_for_finding_nothing():
    with pytest.raises(OutOfTime):
        found("Boris Velikanov", deadline=0)

"""A listed party is found whatever kind it is declared as, in a screening and in the index of parties."""

import pytest

from kyb.domain.run.ownership import SUBJECT
from kyb.domain.run.party import Party
from kyb.screening.entry import Entry
from tests.screening.test_party_index import hit_and_found

ENTRIES = [
    Entry(id="tymur", kind="person", names=["DRAVENKO, Tymur Olehovych"]),
    Entry(id="yelena", kind="person", names=["BREGOZHINA, Yelena Yuryevna"]),
    Entry(id="sergei", kind="person", names=["VELKAZHIN, Sergei Arkadyevich"]),
    Entry(id="company", kind="company", names=["Zorvaneft JSC"]),
    Entry(id="plain", kind="company", names=["Asset Marine LLC"]),
]


@pytest.mark.parametrize(
    ("name", "kind", "entry"),
    [
        ("Dravenko T.O.", "person", "tymur"),
        ("T.O.Dravenko", "person", "tymur"),
        ("Dravenko T.O", "other", "tymur"),
        ("Dravenko TO", "person", "tymur"),
        ("DRAVENKO TO", "person", "tymur"),
        ("TO Dravenko", "person", "tymur"),
        ("Дравенко Т.О.", "person", "tymur"),
        ("Брегожина Е.Ю.", "person", "yelena"),
        ("Bregozhina Ye.Yu.", "person", "yelena"),
        ("Velkazhin S.A.", "company", "sergei"),
        ("Velkazhin B.V.", "company", None),
        ("Dravenko K.M.", "person", None),
        ("Whitlock T.O.", "person", None),
        ("Zorvaneft", "person", "company"),
        ("Зорванефт", "person", "company"),
        ("Zorvan", "person", None),
        ("Tymur Dravenko", "company", "tymur"),
        ("IP Dravenko T.O.", "company", "tymur"),
        ("Individual Entrepreneur Dravenko Tymur Olehovych", "company", "tymur"),
        ("Tymur Dravenko t/a Northern Metals", "company", "tymur"),
        ("Tymur Dravenko Holdings Ltd", "company", "tymur"),
        ("Sergey Velkazhin Consulting GmbH", "other", "sergei"),
        ("Ann Lee (nominee for Sergei Velkazhin)", "company", "sergei"),
        ("Ann Lee as trustee for Sergei Velkazhin", "person", "sergei"),
        ("Ann Lee (nominee for Sergei Whitlock)", "company", None),
        ("Representative Office of Asset Marine LLC in Serbia", "company", "plain"),
        ("Serbian Branch of Asset Marine LLC", "company", "plain"),
        ("Representative Office of Whitlock Marine LLC in Serbia", "company", None),
        ("Dravenko Holdings Ltd", "company", None),
        ("Irina Dravenko Holdings Ltd", "company", None),
    ],
)
def test_initials_and_names_of_another_kind(name, kind, entry):
    hit, found = hit_and_found(ENTRIES, [Party(id="p", name=name, kind=kind)])
    assert hit == found == ({(entry, 0)} if entry else set())


@pytest.mark.parametrize("ending", [" GmbH", " GbR", " & Co", "'s Garage", " Sole Proprietorship LLC"])
@pytest.mark.parametrize("given", ["Xaver", "Ottmar"])
def test_the_customers_own_name_is_compared_with_people_whatever_its_form(given, ending):
    entries = [Entry(id="1", kind="person", names=["DROZVETKIN, Xaver Ottokar"])]
    hit, found = hit_and_found(
        entries, [Party(id=SUBJECT, name=f"{given} Drozvetkin{ending}", kind="company")]
    )
    assert hit == found == ({("1", 0)} if given == "Xaver" else set())

"""Names in other scripts, and as other languages respell them."""

import pytest

from kyb.domain.run.party import Party
from kyb.domain.run.screening import Screened
from kyb.screening.check import sanctions_check
from kyb.screening.entry import Edition, Entry
from kyb.screening.hits import find_hits
from kyb.screening.index import Index
from kyb.screening.library import install
from kyb.screening.screen import screen
from kyb.storage.lists import FolderStore
from kyb_local.demo import Listed, Person, World, serve

PYOTR, OLGA = "ZHURAVLENKO, Pyotr Ilyich", "SHCHUKHAREVSKAYA, Yuliya"
KOREAN, JAPANESE, CHINESE = "RYOM, Chol Hyok", "KUROSAWA, Nobuhiro", "XIAO, Zhenguo"
# The listed name, a way to write it, and somebody else who is written much like that.
CASES = [
    (PYOTR, "Žuravļenko Pjotrs", "Žuravļenko Pāvels"),
    (PYOTR, "Piotras Žuravlenka", "Piotras Žukauskas"),
    (PYOTR, "ŻURAWLENKO PIOTR", "ŻURAWSKI PIOTR"),
    (PYOTR, "Pjotr Zjuravlenko", "Per Zjuravlenko"),
    (PYOTR, "JOURAVLENKO Piotr", "JOURDAIN Pierre"),
    (PYOTR, "ΖΟΥΡΑΒΛΕΝΚΟ ΠΙΟΤΡ", "ΖΟΥΡΑΣ ΠΕΤΡΟΣ"),
    (PYOTR, "პიოტრ ჟურავლენკო", "პეტრე ჟორჟოლიანი"),
    (PYOTR, "Պյոտր Ժուրավլենկո", "Պետրոս Ժամկոչյան"),
    (PYOTR, "פיוטר ז'ורבלנקו", "פיוטר זילברמן"),
    (PYOTR, "ピョートル・ジュラヴレンコ", "ピーター・ジュリアン"),
    ("BELKIN, Oleg", "Oļegs Belkins", "Oļegs Balodis"),
    ("BELKIN, Oleg", "OLEGAS BELKINAS", "OLEGAS BALKUS"),
    ("BELKIN, Oleg", "Olegk Mpelkin", "Olegk Mpekas"),
    ("VOLKOVYCH, Viktor Fedorovych", "Wiktor Wolkowycz", "Wiktor Wolkowski"),
    ("YANUSHKOVYCH, Viktor Fedorovych", "Βίκτορ Γιανουσκόβιτς", "Βίκτορ Γιαννόπουλος"),
    ("MORENO, Alvaro", "Alvaras Morenas", "Alvaras Morkūnas"),
    (OLGA, "Jūlija Ščuharevska", "Jūlija Šuvalova"),
    (OLGA, "Julija Ščucharevská", "Jana Ščucharevská"),
    ("DROZHKO, Yelena", "Jelena Drožková", "Jelena Dvořáková"),
    ("DROZHKINA, Yelena", "Jelena Drožkinienė", "Jelena Drungilienė"),
    ("SHOLOKHIN, Yuriy", "Iúri Xolokhin", "Iúri Xavier"),
    (KOREAN, "렴철혁", "렴철호"),
    (KOREAN, "염 철혁", "염혁철"),
    ("AGAJANY, Azimi", "아지미 아가자니", "김민준"),
    (JAPANESE, "黒沢信弘", "黒田信弘"),
    (JAPANESE, "くろさわ のぶひろ", "くろさわ のぶこ"),
    ("MIZUNO, Takashi", "水野孝志", "水田孝志"),
    (CHINESE, "肖振国", "肖振华"),
    ("HSIAO, Chen-kuo", "蕭振國", "蕭振"),
    ("VELKANI, Rajendra", "राजेंद्र वेलकानी", "राजेश वालिया"),
    ("THONGPRASERT, Somchai", "สมชาย ทองประเสริฐ", "สมศรี ทองประดิษฐ์"),
    ("AL-QARDASI, Tariq", "طارق القرداسي", "تركي القريشي"),
    ("렴철혁", "렴철혁", "렴철호"),
]


@pytest.fixture(scope="module")
def index():
    names = dict.fromkeys(listed for listed, _, _ in CASES)
    return Index.load(Index.build([Entry(id=name, kind="person", names=[name]) for name in names]).dump())


def found(index, name, kind="person"):
    return {hit.entry_id: hit for hit in find_hits(Party(id="p", name=name, kind=kind), "un", index)}


@pytest.mark.parametrize("kind", ["person", "other"])
@pytest.mark.parametrize(("listed", "name", "twin"), CASES)
def test_a_listed_person_is_found_in_any_writing_and_a_stranger_is_not(index, listed, name, twin, kind):
    assert listed in found(index, name, kind)
    assert not found(index, twin, kind)


def test_a_hit_says_how_the_name_was_read_and_is_not_called_exact(index):
    hit = found(index, "黒沢信弘")[JAPANESE]
    assert (hit.explanation.startswith("Read as Japanese."), hit.score < 1) == (True, True)


@pytest.mark.parametrize(
    ("name", "kind", "other_names", "is_gap"),
    [
        ("முருகன் செல்வம்", "person", (), True),
        ("អ៊ុំ សុខា", "other", (), True),
        ("彼得·茹拉夫连科", "person", (), True),
        ("조선흑연무역회사", "other", (), True),
        ("黒沢商事 Co., Ltd.", "company", (), True),
        ("黒沢商事", "company", ("Kurosawa Trading",), False),
        ("黒沢商事 (Kurosawa Trading)", "company", (), False),
        ("김민준", "person", (), False),
        ("佐々木 ルーシー", "person", (), False),
        ("ООО «Зорвик»", "company", (), False),
        ("Nguyễn Thị Ánh", "person", (), False),
    ],
)
def test_a_name_that_cannot_be_compared_is_a_gap(tmp_path, name, kind, other_names, is_gap):
    store = FolderStore(tmp_path)
    install(store, "un", Edition([Entry(id="1", kind="person", names=[PYOTR], programmes=["DEMO"])]))
    screening = screen([Party(id="p", name=name, kind=kind, other_names=other_names)], store, ["un"])
    checked = sanctions_check(Screened(screening=screening))
    expected = ("inconclusive", ["name_not_compared"]) if is_gap else ("pass", [])
    assert (checked.check.status, [reason.code for reason in checked.reasons]) == expected


def test_the_command_does_not_pass_a_name_that_it_cannot_compare(kyb, monkeypatch):
    with serve(World(listed=[Listed(Person("Radomir Velkazhny"))])) as providers:
        monkeypatch.setenv("KYB_SOURCES", "ofac_sdn")
        monkeypatch.setenv("KYB_OFAC_SDN_URL", providers.environment["KYB_OFAC_SDN_URL"])
        tamil, korean = kyb("screen", "முருகன் செல்வம்"), kyb("screen", "김민준")
    assert (tamil.code, "not compared" in tamil.out, "Latin spelling" in tamil.err) == (1, True, True)
    assert (korean.code, "no hit" in korean.out) == (0, True)

"""Generates screening queries. Each set has two parts: rules are tuned on one and never on the other."""

import random
import re
import zlib
from itertools import product
from typing import NamedTuple

from kyb.domain.identity.legal_forms import split_legal_form, words

PARTS = ("tuning", "held back")


class Query(NamedTuple):
    name: str
    kind: str
    expected_id: str = ""
    variation: str = "unlisted"
    birth_date: str | None = None
    own_id: str = ""
    """The entry that the name was taken from, which counts neither way."""


def half(key):
    return "held back" if zlib.crc32(key.encode()) % 2 else "tuning"


def third(key):
    """Splits the sets of real names. An entry's aliases stay together, so that none gives another away."""
    return "held back" if random.Random(f"real names {key}").random() < 1 / 3 else "tuning"


_FORMS = [
    pair.split("=")
    for pair in [
        "Limited Liability Company=LLC",
        "Limited Liability Company=OOO",
        "Open Joint Stock Company=OJSC",
        "Closed Joint Stock Company=CJSC",
        "Public Joint Stock Company=PJSC",
        "Joint Stock Company=JSC",
        "Aktsionernoe Obshchestvo=AO",
        "Sociedad Anonima de Capital Variable=S.A. De C.V.",
        "Sociedad Anonima=S.A.",
        "Free Zone Establishment=Fze",
        "Limitada=Ltda.",
        "Limited=Ltd.",
        "Limited=Ltd",
        "Company=Co.",
        "Corporation=Corp.",
        "Corporation=Corp",
        "Incorporated=Inc.",
        "Gesellschaft mit beschraenkter Haftung=Gmbh",
        "Aktiengesellschaft=Ag",
    ]
]
_ROMANISATIONS = [
    pair.split(">")
    for pair in [
        r"iy\b>y",
        r"ii\b>y",
        r"y\b>iy",
        r"ei\b>ey",
        r"ey\b>ei",
        r"ya>ia",
        r"ia>ya",
        r"yu>iu",
        r"oe\b>oye",
        r"ye>e",
        r"kh>h",
        r"ks>x",
        r"x>ks",
        r"ov\b>off",
        r"ou>u",
        r"oo>u",
        r"ee>i",
        r"q>k",
        r"zh>j",
        r"ts>tz",
        r"shch>sch",
        r"ph>f",
        r"w>v",
        r"sh>ch",
        r"\bal\b>el",
        r"muhammad>mohammed",
        r"moham+[ae]d>muhammad",
        r"husayn>hussein",
        r"hossein>husain",
        r"ahmad>ahmed",
        r"yusuf>youssef",
        r"aleksandr>alexander",
        r"viktor>victor",
        r"\bomar>umar",
        r"\bumar>omar",
        r"abdul>abdel",
        r"mustafa>mostafa",
        r"khalid>khaled",
        r"hasan>hassan",
        r"\bkim\b>gim",
        r"\bri\b>lee",
    ]
]
_ACCENTS = {"a": "áäã", "e": "éè", "i": "íı", "o": "óöø", "u": "úü", "n": "ñ", "s": "şš", "c": "çč", "l": "ł"}


def spoken(name, kind):
    surname, _, given = name.partition(", ")
    return f"{given} {surname}".strip() if kind == "person" else name


def _swap_form(name, kind, rng):
    for forms in _FORMS if kind == "company" else ():
        for old, new in (forms, forms[::-1]):
            if (changed := re.sub(rf"(?<!\S){re.escape(old)}(?!\S)", new, name, count=1, flags=re.I)) != name:
                return changed
    return None


def _reorder(name, kind, rng):
    if kind == "person":
        return name.replace(",", "")
    for form in sorted({form for forms in _FORMS for form in forms}, key=lambda form: (-len(form), form)):
        if name.lower().startswith(f"{form.lower()} "):
            return f"{name[len(form) + 1 :]} {form}"
        if name.lower().endswith(f" {form.lower()}"):
            return f"{form} {name[: -len(form)].rstrip(', ')}"
    return None


def _mistype(name, kind, rng):
    name = spoken(name, kind)
    if not (long_words := list(re.finditer("[A-Za-z]{6,}", name))):
        return None
    word = rng.choice(long_words)
    at, letter = rng.randrange(word.start() + 1, word.end() - 1), rng.choice("abcdefghijklmnopqrstuvwxyz")
    one, other = name[at : at + 2]
    slip = rng.choice([other, one + one + other, other + one, letter + other, one + letter])
    return name[:at] + slip + name[at + 2 :]


def _accent(name, kind, rng):
    return "".join(
        rng.choice(_ACCENTS[letter]) if letter in _ACCENTS and rng.random() < 0.2 else letter
        for letter in spoken(name, kind)
    )


def _romanise(name, kind, rng):
    name = spoken(name, kind).lower()
    fitting = [rule for rule in _ROMANISATIONS if re.search(rule[0], name)]
    for old, new in rng.sample(fitting, min(2, len(fitting))):
        name = re.sub(old, new, name, count=1)
    return name.title()


def _drop_middle_names(name, kind, rng):
    surname, _, given = name.partition(", ")
    return f"{given.split()[0]} {surname}" if kind == "person" and " " in given else None


_VARIATIONS = {
    "legal_form": _swap_form,
    "word_order": _reorder,
    "typo": _mistype,
    "diacritics": _accent,
    "transliteration": _romanise,
    "dropped_middle_name": _drop_middle_names,
}


def distorted(entries, each=400):
    """Primary names, changed in one of six ways so that none is a listed name. One query an entry."""
    rng = random.Random(1)
    unused = [entry for entry in entries if entry.kind != "craft"]
    rng.shuffle(unused)
    queries = {}
    for variation, change in _VARIATIONS.items():
        wanted = len(queries) + 2 * each
        for entry in unused:
            name = change(entry.names[0].title(), entry.kind, rng)
            listed = {form.lower() for own in entry.names for form in (own, spoken(own, entry.kind))}
            if name and name.lower() not in listed and len(queries) < wanted:
                queries.setdefault(entry.id, Query(name, entry.kind, entry.id, variation))
    return list(queries.values())


def unlisted(companies, entries):
    """Real names, without those from embargoed countries and those that equal a listed name."""
    listed = {split_legal_form(name)[0] for entry in entries for name in entry.names}
    return [
        Query(row["name"], "company")
        for row in companies
        if row["origin"] in ("gleif", "sec")
        and row["country"] not in ("RU", "BY", "IR", "KP", "SY", "CU", "VE", "MM")
        and split_legal_form(row["name"])[0] not in listed
    ]


def in_own_script(entries):
    """The entries with their Latin names alone, and their other names as queries."""
    queries, latin = [], []
    for entry in entries:
        names = tuple(name for name in entry.names if re.search("[A-Za-z]", name))
        latin.append(entry.model_copy(update={"names": names or entry.names}))
        for name in entry.names:
            if names and name not in names and words(name):
                script = "Arabic" if re.search("[\u0600-\u06ff]", name) else "other scripts"
                queries.append(Query(name, entry.kind, entry.id, script))
    return latin, queries


_COMMON_NAMES = {
    "English": (
        "James John Robert Michael David William Richard Thomas Mary Sarah Emma Susan Karen Laura Helen",
        "Smith Jones Taylor Brown Williams Wilson Johnson Davies Miller Thomas Evans Walker White Clark Hall",
    ),
    "German, French, Polish": (
        "Peter Hans Andreas Stefan Anna Jean Pierre Marie Philippe Sophie Piotr Jan Tomasz Katarzyna Marek",
        "Müller Schmidt Schneider Fischer Weber Martin Bernard Dubois Petit Moreau Nowak Kowalski Wójcik "
        "Mazur Zieliński",
    ),
    "Indian": (
        "Amit Rahul Raj Sanjay Anil Sunil Vijay Priya Anita Deepak Ravi Pooja Suresh Neha Arjun",
        "Patel Sharma Singh Kumar Gupta Shah Reddy Mehta Das Rao Jain Joshi Nair Verma Kaur",
    ),
    "Russian": (
        "Alexander Sergei Dmitry Andrei Alexei Vladimir Ivan Mikhail Nikolai Igor Pavel Oleg Maxim "
        "Yuri Roman",
        "Ivanov Smirnov Kuznetsov Popov Vasiliev Petrov Sokolov Mikhailov Novikov Fedorov Morozov Volkov "
        "Lebedev Kozlov Orlov",
    ),
    "Spanish": (
        "José Juan Carlos Luis Antonio Manuel Francisco Javier Miguel María Ana Carmen Laura Isabel Rosa",
        "García Rodríguez González Fernández López Martínez Sánchez Pérez Gómez Hernández Díaz Ruiz Torres "
        "Ramírez Flores",
    ),
    "Chinese, Korean": (
        "Wei Jing Min Yan Lei Jun Tao Ming Xiaoling Jianhua Min-jun Ji-woo Seo-yeon Sung-ho Young-soo",
        "Wang Li Zhang Liu Chen Yang Huang Zhao Wu Zhou Kim Lee Park Choi Jung",
    ),
    "Arabic": (
        "Mohammed Ahmed Ali Omar Hassan Khalid Ibrahim Yusuf Mustafa Tariq Fatima Aisha Mariam Layla Samir",
        "Khan Hussain Ali Ahmed Rahman Hassan Abdullah Saleh Mahmoud Haddad Malik Aziz Mansour Nasser Said",
    ),
}


def common_people():
    """Every pairing of 15 common given names with 15 common surnames, in each of seven groups."""
    return [
        Query(f"{given} {surname}", "person", "", group)
        for group, (given_names, surnames) in _COMMON_NAMES.items()
        for given, surname in product(given_names.split(), surnames.split())
        if given != surname
    ]

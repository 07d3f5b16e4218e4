"""Ordinary and listed people in each script and language, against OFAC's SDN list."""

import tomllib
from pathlib import Path

from faker import Faker

from tests.benchmarks.screening_queries import Query

ORDINARY = 300
LOCALES = {
    "hangul": "ko_KR",
    "Japanese": "ja_JP",
    "Chinese": "zh_CN",
    "Hebrew": "he_IL",
    "Devanagari": "hi_IN",
    "Thai": "th_TH",
    "Arabic": "ar_AA",
    "Cyrillic": "ru_RU",
    "Greek": "el_GR",
    "Georgian": "ka_GE",
    "Armenian": "hy_AM",
    "Latvian": "lv_LV",
    "Lithuanian": "lt_LT",
    "Polish": "pl_PL",
    "Czech, Slovak": "cs_CZ",
    "French": "fr_FR",
    "Norwegian": "no_NO",
    "Portuguese": "pt_BR",
}


def ordinary(writing, count=ORDINARY, seed=2):
    if writing not in LOCALES:
        return []
    faker = Faker(LOCALES[writing])
    faker.seed_instance(seed)
    return [Query(faker.name(), "person") for _ in range(count)]


def listed(entries):
    """By script or language, each name with the ids of the entries that it stands for."""
    table = tomllib.loads(Path(__file__).with_name("own_names.toml").read_text(encoding="utf-8"))
    ids = {}
    for entry in entries:
        ids.setdefault(entry.names[0], set()).add(entry.id)
    return {writing: {name: ids[own] for name, own in names.items()} for writing, names in table.items()}


def writing_targets(entries, alerts):
    print("Listed people found, and ordinary names that alert, by script or language")
    targets = {}
    for writing, names in listed(entries).items():
        found = sum(not ids.isdisjoint(alerts(Query(name, "person"))) for name, ids in names.items())
        others = ordinary(writing)
        false = sum(bool(alerts(query)) for query in others)
        print(f"  {writing:26} {found:3} of {len(names):3} found, {false:3} of {len(others)} alert")
        targets[f"{writing}: at most one ordinary name in ten"] = false <= len(others) / 10
    return targets

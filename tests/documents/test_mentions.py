"""Which declared people are found in a document's text."""

import pytest

from kyb.domain.customer.mentions import mentions
from kyb.domain.run.request import DeclaredParty

PEOPLE = [
    DeclaredParty(name="Jürgen Müller", pct=60),
    DeclaredParty(name="Dr. Anna Weiß", pct=40),
]
BOTH = [(True, "found"), (True, "found")]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Jürgen Müller 60%\nAnna Weiß 40%", BOTH),
        ("MUELLER, Juergen Karl, geb. 01.02.1960: 60,00 %; WEISS, Dr. Anna: 40 Prozent", BOTH),
        ("60% Jurgen Muller and 40% Anna Weiss", BOTH),
        ("Jürgen\nMüller\nHauptstr. 40\n60 %\nAnna Weiß\nBonn\n40 %", BOTH),
        ("Name;Born;Share in %\nMüller;Jürgen;1960-02-01;60\nWeiß;Anna;1970-01-01;40", BOTH),
        ("No Name Percent\n1 Jürgen Müller Hauptstr. 4\nBonn 60 %\n2 Anna Weiß 40 %", BOTH),
        ("Name,Share %\nJürgen Müller,60\nAnna Weiß,40", BOTH),
        ("Jürgen Müller 40%, Anna Weiß 60%", [(True, "differs"), (True, "differs")]),
        ("40% Jürgen Müller, 60% Anna Weiß", [(True, "differs"), (True, "differs")]),
        ("Jürgen Müller 160%\nAnna Weiß, Hauptstr. 40", [(True, "not_found"), (True, "not_found")]),
        ("Jürgen Müller 10%\nOtto Kranz 60%", [(True, "differs"), (False, "not_found")]),
        ("Jürgen Weiß 60%\nAnna Müller 40%", [(False, "not_found"), (False, "not_found")]),
        ("Anna Müller\nJürgen Weiß", [(False, "not_found"), (False, "not_found")]),
        ("Jürgen Müllerschön 60% and Johanna Weiß 40%", [(False, "not_found"), (False, "not_found")]),
    ],
)
def test_names_and_the_shares_beside_them(text, expected):
    assert [(found.name_found, found.share) for found in mentions(PEOPLE, text)] == expected


def test_a_company_is_found_by_its_words_in_order():
    holder = [DeclaredParty(name="Nord Stern Holding GmbH", kind="company")]
    texts = ("NORD-STERN HOLDING G.m.b.H., Kiel", "Stern Nord Holding GmbH")
    assert [mentions(holder, text)[0].name_found for text in texts] == [True, False]

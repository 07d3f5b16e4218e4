"""The invented companies and people of every sequence."""

from dataclasses import replace

from kyb_local.demo import Article, Firm, Person, Stake

XAVER = Person("Xaver Drozvetkin", "1970-04")
YELENA = Person("Yelena Velkazhny", "1961-08")
SUSPECTS = (XAVER, YELENA)
"""They may be listed."""
NELL = Person("Nell Harrowgate", "1983-10")
"""She is never listed."""


def _owner_managed(name, number, owner, **details):
    return Firm(name, number, officers=[Person(owner)], owners=[Stake(Person(owner))], **details)


ALDER = _owner_managed("ALDERQUOIT TOOLS LTD", "99000001", "Perpetua Glassbrook")
BIRCH = _owner_managed("BIRCHWHISTLE DAIRY LTD", "99000002", "Anselm Thistlewick")
CEDAR = _owner_managed("CEDARMOOT GAMES LTD", "99000003", "Tamsin Ashgrove", status="liquidation")
"""Approving it takes two people."""
ACME = _owner_managed("ACMEWORTH CONSULTING LTD", "99000004", "Corwin Ashvellen")
OTHER_ACME = _owner_managed("ACMEWORTH CONSULTING LIMITED", "99000005", "Isaura Kettleworth")
REGISTERED = (ALDER, BIRCH, CEDAR, ACME, OTHER_ACME)

# No register that is on knows these.
MULLER = Firm("Müller GmbH", "HRB 990001", country="DE")
OTHER_MULLER = Firm("Müller GmbH", "HRB 990002", country="DE")
JERSEY = Firm("CORVANE TRUSTEES LIMITED", "990555", country="JE")

EITHER_ACME = Firm("Acmeworth Consulting", None)
"""A request with this name and no number fits two companies."""


def declared(person):
    """With no role, so that no register contradicts it."""
    return {"name": person.name, "birth_date": person.born}


def owner(person):
    return {"name": person.name, "roles": ["owner"], "pct": 100, "birth_date": person.born}


def owned_by(firm, holder):
    return replace(firm, owners=[Stake(holder)])


def filing_late(firm):
    return replace(firm, profile={"accounts": {"overdue": True}})


def fined(firm):
    text = f"{firm.name} was fined for fraud in England."
    return Article(firm.name, f"https://news.example/{firm.number}/fine", "Fined", text)


def charged(firm):
    text = f"{firm.name} was charged with money laundering in England."
    return Article(firm.name, f"https://news.example/{firm.number}/charge", "Charged", text)


def unreadable(firm, page):
    """Nothing reads this script without a model."""
    text = f"{firm.name} บริษัทนี้ได้เปิดสำนักงานแห่งใหม่ในกรุงเทพมหานครเมื่อเดือนที่แล้วและมีพนักงานจำนวนมาก"
    return Article(firm.name, f"https://news.example/{firm.number}/{page}", "ข่าวธุรกิจประจำวัน", text)

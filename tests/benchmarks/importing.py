"""An invented book of 3,000 is moved in, out and in again: `python -m tests.benchmarks.importing [SIZE]`.

It runs the real reader, client and handlers on the stack in memory of `tests/sequences`, where Companies
House, the web search and one list answer, and no other country has a register.
"""

import random
import sys
import time
from collections import Counter
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from pathlib import Path

from faker import Faker
from stdnum import luhn

from kyb.batch.book import read_book
from kyb.batch.book_rows import as_table, rows_of
from kyb.spreadsheet.table import GivenFile
from kyb.spreadsheet.writing import file_content
from kyb_cli.import_job import ImportJob
from kyb_local.demo import Article, Firm, Person, Stake, World
from tests.sequences.client import client_of
from tests.sequences.office import Office
from tests.sequences.rig.stack import START

MOST_NOISE = 0.05
LEVELS = {"low": 60, "medium": 36, "high": 12}
"""With the months between the earlier system's reviews."""
# Each country's share, its language and its commonest legal form.
MIX = {
    "GB": (30, "en_GB", "Ltd"),
    "DE": (20, "de_DE", "GmbH"),
    "FR": (12, "fr_FR", "SAS"),
    "NL": (9, "nl_NL", "B.V."),
    "ES": (8, "es_ES", "S.L."),
    "IT": (8, "it_IT", "S.r.l."),
    "PL": (6, "pl_PL", "sp. z o.o."),
    "SE": (4, "sv_SE", "AB"),
    "IE": (3, "en_IE", "Ltd"),
}
TRADES = ("Logistics", "Foods", "Consulting", "Engineering", "Studio", "Trading", "Software", "Textiles")
# How many in a hundred have each. What is planted must give a case, and the noise should not.
PLANTED = {"listed": 1, "fraud": 1, "other entry cleared": 0.5}
PLANTED_IN_REGISTER = {"dissolved": 2, "insolvent": 1, "other owner": 2, "listed officer": 1}
NOISE = {"cleared hit": 2, "no people": 20, "no number": 10, "harmless news": 10}
NOISE_IN_REGISTER = {"owner abroad": 8, "no owner filed": 5}


@dataclass
class Book:
    rows: list = field(default_factory=list)
    kinds: dict = field(default_factory=dict)
    """By reference."""
    firms: list = field(default_factory=list)
    articles: list = field(default_factory=list)
    listed: dict = field(default_factory=dict)


def invent(size, seed):
    chance, book = random.Random(seed), Book()
    fakers = {country: Faker(language) for country, (_, language, _) in MIX.items()}
    for faker in fakers.values():
        faker.seed_instance(seed)
    for number in range(size):
        [country] = chance.choices(list(MIX), [share for share, _, _ in MIX.values()])
        shares = PLANTED | NOISE | (PLANTED_IN_REGISTER | NOISE_IN_REGISTER if country == "GB" else {})
        [kind] = chance.choices([*shares, "plain"], [*shares.values(), 100 - sum(shares.values())])
        reference = f"C{number:05}"
        row = _company(book, fakers[country], chance, country, number, kind)
        book.rows.append({"Customer ref": reference} | row | _standing(chance))
        book.kinds[reference] = kind
    return book


def _company(book, faker, chance, country, number, kind):
    owner, director = (
        Person(f"{faker.first_name()} {faker.last_name()}", f"{chance.randint(1950, 1995)}-04") for _ in "od"
    )
    name = f"{faker.last_name()} {faker.last_name()} {chance.choice(TRADES)} {MIX[country][2]}"
    digits = f"9{number:07}"
    if country == "FR":
        digits += luhn.calc_check_digit(digits)
    firm = Firm(name.upper(), digits, country, officers=[director], owners=[Stake(owner)])
    row = {"Company name": name, "Country": country, "Reg no": "" if kind == "no number" else firm.number}
    if kind not in ("no people", "owner abroad", "no owner filed"):
        row |= {"UBO": owner.name, "UBO %": "100%", "UBO DOB": owner.born, "Director": director.name}
    entry_id = 100_000 + number
    if kind in ("listed", "cleared hit", "other entry cleared"):
        book.listed[owner] = entry_id
    if kind in ("cleared hit", "other entry cleared"):
        row["Cleared hits"] = f"ofac_sdn:{entry_id if kind == 'cleared hit' else 7}"
    stranger = Person(f"{faker.first_name()} {faker.last_name()}", "1968-02")
    news = {"fraud": "was charged with fraud and money laundering", "harmless news": "opened a new warehouse"}
    if kind in news:
        book.articles.append(Article(name, f"https://news.example/{number}", "News", f"{name} {news[kind]}."))
    if kind == "listed officer":
        book.listed[stranger] = entry_id
    changes = {
        "dissolved": {"status": "dissolved"},
        "insolvent": {"status": "liquidation"},
        "other owner": {"owners": [Stake(stranger)]},
        "listed officer": {"officers": [director, stranger]},
        "owner abroad": {"owners": [Stake(Firm(f"{stranger.name} Holding GmbH", f"HRB {number}", "DE"))]},
        "no owner filed": {"owners": []},
    }
    if country == "GB":
        book.firms.append(replace(firm, **changes.get(kind, {})))
    return row


def _standing(chance):
    [level] = chance.choices(list(LEVELS), [65, 25, 10])
    cycle = timedelta(days=LEVELS[level] * 30)
    reviewed_on = START.date() - cycle * chance.uniform(0.02, 1.4)
    days = {
        "Approval date": reviewed_on - timedelta(days=chance.randrange(1500)),
        "Last review": reviewed_on,
        "Next review (DD/MM/YYYY)": reviewed_on + cycle,
    }
    written = {header: f"{day:%d/%m/%Y}" if "/" in header else str(day) for header, day in days.items()}
    return {"KYC status": "Approved", "Approved by": "Compliance", "Risk level": level.title()} | written


@contextmanager
def moved_in(book, table):
    """Gives each customer, by its reference."""
    with Office() as office:
        office.outside.world, office.outside.listed = World(book.firms, book.articles), book.listed
        office.refresh_lists()
        client = client_of(office)
        job = ImportJob(
            client, read_book(GivenFile(Path("book.csv"), file_content(table, ".csv")), {}), Path()
        )
        summary = job.carry_out(job.plan({}), None, parallel=1)
        assert not summary.errors, summary.errors[:5]
        assert not office.failures, office.failures[:5]
        yield {reference: client.customer(reference) for reference in book.kinds}


def exported(customers):
    return as_table([row for customer in customers.values() for row in rows_of(customer, ())])


def is_softened(row, customer):
    day, month, year = map(int, row["Next review (DD/MM/YYYY)"].split("/"))
    levels = list(LEVELS)
    is_lower = levels.index(customer.rating.level) < levels.index(row["Risk level"].lower())
    return is_lower or customer.next_review_on > date(year, month, day)


def main(size=3000, seed=1):
    book, started = invent(size, seed), time.process_time()
    headers = list(dict.fromkeys(header for row in book.rows for header in row))
    with moved_in(book, [headers, *([row.get(it, "") for it in headers] for row in book.rows)]) as first:
        seconds, out = time.process_time() - started, exported(first)
    with moved_in(book, out) as second:
        changed = sum(one != other for one, other in zip(out, exported(second), strict=True))
    changed += sum(bool(it.open_case) != bool(second[key].open_case) for key, it in first.items())

    planted = [it for key, it in first.items() if book.kinds[key] in PLANTED | PLANTED_IN_REGISTER]
    others = [it for key, it in first.items() if book.kinds[key] not in PLANTED | PLANTED_IN_REGISTER]
    missed = Counter(book.kinds[it.reference] for it in planted if not it.open_case)
    noise = Counter((book.kinds[it.reference], *it.open_case.reasons) for it in others if it.open_case)
    softened = sum(is_softened(row, first[row["Customer ref"]]) for row in book.rows)
    overdue = sum(it.next_review_on < START.date() for it in first.values())
    print(f"Planted, with a case: {len(planted) - missed.total()} of {len(planted)}", dict(missed))
    print(f"Others, with a case: {noise.total()} of {len(others)}", dict(noise))
    print(f"Softened: {softened}. Overdue: {overdue}. Changed by going out and in: {changed}")
    print(f"CPU time of the first import: {seconds:.0f} s")
    sys.exit(bool(missed or softened or changed or noise.total() > MOST_NOISE * len(others)))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))

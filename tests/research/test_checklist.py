"""What keywords make of a page. All sentences are invented and model-labelled."""

import json

import pytest

from kyb.domain.run.request import Request
from kyb.research.checklist import searches
from kyb.research.subject import Subject

ADVERSE = """
X failed to detect and prevent fraud and money laundering.
X did little to stop money laundering.
X, which fights fraud, laundered money for gangs.
X fights fraud and money laundering charges.
X fights US sanctions.
X sold scam software to pensioners.
X allowed clients to bypass sanctions checks.
X did not have adequate systems to detect money laundering.
X had weak anti-money laundering controls.
X switched off its sanctions screening.
X, a fraud prevention firm, was fined for bribery.
A court froze the accounts of X.
Police took away boxes of papers from X on Tuesday.
X took deposits from forty couples and never delivered a kitchen.
Workers at X have not been paid for four months.
X handed cash to a planning officer in return for approval.
X poured solvents into the brook behind its works.
X billed the council for repairs that it never carried out.
The regulator stripped X of its licence.
Inspectors shut X after finding rats in the kitchen.
X shipped machine tools to Iran through a middleman.
X cannot pay its suppliers.
X sold customers' details to advertisers without their consent.
Residents of a home run by X were left without food for days.
X kept its pickers' passports and made them sleep in a barn.
X has gone bust.
The boss of X is behind bars.
X told investors it had orders that did not exist.
Customers say X vanished with their money.
Bailiffs visited X twice last month.
X was ordered to repay £2m to pensioners.
A judge found that X had lied to its auditors.
Two workers died at a site run by X.
X moved money for a drug gang.
X hid its true sales from the taxman.
The authorities have closed down X.
X agreed with rivals on the prices to charge schools.
X's directors were led away in handcuffs.
Officials barred X from public tenders.
X owes £4m in unpaid tax.
X employed children as young as twelve.
Inspectors found mice in the kitchens of X.
The founder of X was marched out of his office by police.
Savers cannot get their money out of X.
X knew that the brakes were faulty.
X charged the hospital for tests it had not run.
Money from a drugs ring passed through the accounts of X.
X buried drums of paint in a field.
X directors were jailed for defrauding the firm's investors.
Leeds man jailed for running a Ponzi scheme through X.
X confirmed that its director was arrested for theft.
Borax Ltd alleges that X hacked its servers.
X billed the city twice for one road.
X bought gold from rebels.
X left patient files in a skip.
X can no longer meet its payroll.
X was cleared of fraud but fined for obstructing inspectors.
X was fined after charges against its driver were dropped.
X was fined £90,000 after hackers stole its customers' records.
Customers sue X over a cyberattack.
The court dismissed X's appeal against its fine.
X pleaded not guilty to bribery.
X called the fraud allegations baseless.
X denies laundering money.
X sued its insurer and was later fined for fraud.
Borax Ltd sues X for patent infringement.
X Agrees To Pay $3 Million To Settle Claims
Borax Inc. And X Charged With Price Fixing
A former director of X was convicted of bribing officials.
X, which advises clients on insolvency, was fined for fraud.
X breached its own policy on bribery.
X had a policy of bribery.
X ran training for fraud.
X advises clients on sanctions evasion.
X advises oligarchs on sanctions.
X is taking advice on insolvency.
X faces charges and insolvency.
X failed to prevent bribery.
X makes widgets. The company entered administration in May.
X makes widgets. Ada Quillon was jailed for tax evasion.
Gegen X wird wegen Betrugs ermittelt.
X a été condamnée pour travail dissimulé.
A X foi multada por sonegação.
Prokuratura postawiła zarzuty prezesowi X.
Společnost X dostala pokutu.
X's head of fraud took kickbacks.
X's fraud team was told to wave payments through.
Fraud specialists were called in at X.
Πρόστιμο επιβλήθηκε στην εταιρεία X για φοροδιαφυγή.
"""
INNOCENT = """
Free company information for X including charges and insolvency.
X has a zero-tolerance policy on bribery and corruption.
X advises clients on insolvency, sanctions and fraud investigations.
X has never been convicted of fraud or bribery.
Inspectors found no evidence that X polluted the river.
X was the victim of an invoice fraud.
A bookkeeper was jailed for stealing £40,000 from X.
Fraudsters posed as X to trick pensioners.
Leeds Man Sentenced For Defrauding X
Hackers breached the servers of X and stole passwords.
X sues a former supplier for fraud.
X has filed a lawsuit against Borax Ltd.
X won a patent lawsuit on Monday.
A jury cleared X of fraud.
Prosecutors dropped all charges against X.
The tribunal quashed the fine imposed on X.
X uncovered a fraud at one of its suppliers.
Card fraud rose last year, according to X.
X helped police to arrest a counterfeiter.
X buys a bankrupt rival.
X launches software to detect money laundering.
X helps merchants fight fraud and money laundering with new software.
X protects banks from fraud, bribery and terrorist financing.
X sells fraud and money laundering detection to lenders.
X is an anti-fraud and anti-money-laundering specialist.
X screens payments for sanctions and financial crime.
X joins the fight against scams and identity theft.
X helps banks comply with anti-money laundering rules.
X trains staff to recognise bribery or corruption.
X names Jane Doe as its money laundering reporting officer.
X appoints a head of financial crime.
X is hiring a fraud analyst.
X hosts a webinar on bribery.
X keeps fraudsters out of marketplaces.
X spots card fraud where older tools fail.
X cut 200 jobs after a loss of £3m.
X had a fine year, and sells fine wines.
X appoints Sue Brierley as finance director.
X seizes the chance to expand.
X is investigating the use of recycled steel.
X charges £40 an hour, and delivery is charged at cost.
X won a contract. Borax Ltd was convicted of smuggling.
Inspectors found no failures at X.
Police have chosen X to supply radios.
Mill Court is the home of X.
X gives customers their money back if they are not satisfied.
X told investors that it did not expect growth.
X makes a drug for patients suffering from asthma.
A jury awards X $2 million in damages.
Doctor Convicted of Submitting False Claims to X
X sold twice as many vans this year.
X has stopped selling to Iran.
X never cuts corners.
X wurde Opfer eines Betrugs.
"""


def sentences(block):
    return [line.replace("X", "Acme Widgets") for line in block.strip().splitlines()]


@pytest.mark.parametrize("text", sentences(ADVERSE))
def test_bad_news_is_a_finding(researched, text):
    research = researched(text)
    assert ([page.verdict for page in research.pages], research.ungrounded) == (["adverse"], ())
    assert research.findings[0].quote in text


@pytest.mark.parametrize("text", sentences(INNOCENT))
def test_boilerplate_and_other_peoples_trouble_are_not(researched, text):
    research = researched(text)
    assert ([page.verdict for page in research.pages], research.findings) == (["not_adverse"], ())


@pytest.mark.parametrize(
    ("text", "verdict", "in_doubt"),
    [
        ("Acme Widgets Ltd of Leeds was fined for fraud.", "adverse", [False]),
        ("A court in Peru fined Acme Widgets for fraud.", "adverse", [True]),
        ("Swiss toolmaker Acme Widgets was fined for fraud.", "adverse", [True]),
        ("Acme Widgets Inc. was fined for fraud.", "adverse", [True]),
        ("Acme Widgets Pty Ltd was fined in Australia for fraud.", "namesake", []),
        ("Acme Widgets, a Canadian lender, was fined for fraud.", "namesake", []),
    ],
)
def test_a_namesake_is_set_aside_and_a_doubt_is_said(researched, text, verdict, in_doubt):
    research = researched(text)
    assert (research.pages[0].verdict, [it.maybe_namesake for it in research.findings]) == (verdict, in_doubt)


@pytest.mark.parametrize(
    "text", ["Acme Widgets Plumbing Ltd was fined.", "Ada Quillon was jailed.", "Borax Ltd was fined."]
)
def test_a_page_that_does_not_name_the_company_is_left_out(researched, text):
    research = researched(text)
    assert (research.pages, research.findings) == ((), ())


@pytest.mark.parametrize(
    "page",
    [
        {"text": "Acme Widgets 因欺诈和洗钱被法院判处巨额罚款，其负责人已被逮捕。"},
        {"text": "Acme Widgets is 40.", "cut": True},
    ],
)
def test_a_page_that_keywords_cannot_read_is_not_called_harmless(researched, page):
    assert [(it.verdict, it.read_by) for it in researched(page).pages] == [("not_read", None)]


def owned_by(bench, *names, country="GB"):
    people = [{"name": name, "roles": ["owner"]} for name in names]
    company = bench.facts.company.model_copy(update={"country": country})
    request = Request(name=company.name, country=country, people=people)
    return Subject(request, bench.facts.model_copy(update={"company": company}))


@pytest.mark.parametrize(("owner", "verdict"), [("Osric Pellingham", "adverse"), ("John Smith", "namesake")])
def test_an_owner_in_the_news_without_the_company_counts_unless_the_name_is_common(
    researched, bench, owner, verdict
):
    research = researched(f"{owner} was jailed for fraud.", subject=owned_by(bench, owner))
    assert [page.verdict for page in research.pages] == [verdict]


def test_the_searches_cover_the_owners_and_the_countrys_language(bench):
    made = searches(owned_by(bench, "PELLINGHAM, Osric John", country="FR"))
    queries = [json.loads(search.arguments)["query"].split('"')[1:] for search in made]
    assert [(name, "blanchiment" in terms) for name, terms in queries] == [
        ("ACME WIDGETS LTD", False),
        ("Osric Pellingham", False),
        ("ACME WIDGETS LTD", True),
        ("Osric Pellingham", True),
    ]

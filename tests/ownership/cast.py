"""An innocent bakery, and two listed parties to put near it."""

from kyb_local.demo import Firm, Listed, Person, Stake

TOM = Person("Thomas Edward Brierley", "1968-03")
UNA = Person("Una Farrowdale", "1981-02")
BAKERY = Firm("QUAY BAKERY LIMITED", "99000001", officers=[TOM], owners=[Stake(TOM)])
REQUEST = {"name": "Quay Bakery Ltd", "country": "GB", "number": BAKERY.number}

VELKAZHNY = Person("Radomir Velkazhny", "1961-08")
NORVANE = Firm("NORVANE SHIPPING LIMITED", "99000777", officers=[UNA], owners=[Stake(UNA)])
LISTED = [Listed(VELKAZHNY), Listed(NORVANE)]
OFFSHORE = Firm("CORVESSA LIMITED", "990314", country="JE")


def company(number, owner=UNA, director=UNA, **details):
    details = {"owners": [Stake(owner)], "officers": [director]} | details
    return Firm(f"HARBOUR {number} LIMITED", f"980000{number:02}", **details)


def page(*rows, **counts):
    return {"items": rows, "total_results": len(rows)} | counts

"""The clean company that most whole-stack tests are about."""

from kyb_local.demo import Firm, Person, Stake

ADA = Person("Ada Quillon", "1970-05")
ACME = Firm("ACME WIDGETS LTD", "99000001", officers=[ADA], owners=[Stake(ADA)])
REQUEST = {"name": ACME.name, "country": "GB", "number": ACME.number}

"""Drives monitoring in a stack whose world can change."""

from contextlib import contextmanager
from dataclasses import dataclass, replace

from kyb_cli.monitoring import follow_pass
from kyb_local.demo import Firm, Listed, Person, Providers, Stake, World
from tests.support.stack import Stack
from tests.support.world import inhabit

NO_LIMITS = "companies_house=1000000/300,tavily=1000000/60"


def owner_managed(number, name, person, **details):
    owner = Person(person)
    return Firm(name, f"{99000100 + number}", officers=[owner], owners=[Stake(owner)], **details)


@dataclass
class Watched:
    stack: Stack
    providers: Providers

    def onboard(self, firm, **request):
        """Its reference is its number."""
        known = {"name": firm.name, "country": "GB", "number": firm.number, "reference": firm.number}
        return self.stack.run(known | request)

    def customer(self, firm):
        return self.stack.client.customer(firm.number)

    def register(self, *firms):
        """Replaces the firms that have these numbers."""
        self.providers.world = replace(self.providers.world, firms=[*firms, *self.providers.world.firms])

    def publish(self, *parties):
        self.providers.world = replace(self.providers.world, listed=list(map(Listed, parties)))
        assert self.stack.invoke("refresh_lists", {"force": True}) == {"failed": []}

    def monitor(self, route="passes", **body):
        self.providers.requests.clear()
        client = self.stack.client
        done = follow_pass(client, client.post(f"/v1/monitoring/{route}", **body)["pass_id"])
        assert self.stack.workflow.wait(60)
        return done

    def asked(self):
        """The sources that the last pass called."""
        return {request.source for request in self.providers.requests}

    def events(self, kind):
        return [event["detail"] for event in self.stack.emitted if event["detail-type"] == kind]


@contextmanager
def watching(stack, firms, policy="", sources="companies_house,ofac_sdn", articles=()):
    (stack.home / "policy.toml").write_text(f'version = "test"\n{policy}')
    settings = {
        "KYB_POLICY": str(stack.home / "policy.toml"),
        "KYB_SOURCES": sources,
        "KYB_RATE_LIMITS": NO_LIMITS,
    }
    with inhabit(stack, World(firms, articles=articles), **settings) as providers:
        yield Watched(stack, providers)

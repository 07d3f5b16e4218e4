"""Serves a world's firms from their own countries' registers, in those registers' wire shapes.

A firm's `profile` holds further fields of its record, as they go on the wire.
"""

from contextlib import contextmanager

from kyb.settings import key_variable, load_settings, url_variable
from kyb_cli.lists import fetch_missing
from kyb_local.demo import serve
from kyb_local.demo.providers import companies_house, opencorporates
from tests.support.keyless import KEYLESS, InProcess, Registers
from tests.support.national import br_cnpj, cz_ares, gr_gemi, lv_ur, sk_rpo, us_sec

NATIONAL = {
    "cz_ares": cz_ares.answer,
    "sk_rpo": sk_rpo.answer,
    "lv_ur": lv_ur.answer,
    "gr_gemi": gr_gemi.answer,
    "br_cnpj": br_cnpj.answer,
    "us_sec": us_sec.answer,
}
_FROM_WORLD = {**NATIONAL, "companies_house": companies_house.answer}


def registries_of(world, answer=lambda request: None):
    """The real clients and routing, with no stack. `answer` may reply in the world's place."""

    def route(request):
        return answer(request) or _FROM_WORLD[request.source](world, request)

    return InProcess(route, tuple(_FROM_WORLD)).registries


@contextmanager
def across_borders(stack, world, registers=None, answer=lambda request: None, aggregator=None, **settings):
    """Points the stack at every register and at the world's sanctions list.

    `aggregator` is the world that OpenCorporates knows, which is off without one.
    """
    with serve(world) as providers:
        from_demo = providers.answer

        def route(request):
            if request.source in NATIONAL:
                return answer(request) or NATIONAL[request.source](world, request)
            if request.source == "opencorporates":
                return opencorporates.answer(aggregator, request)
            return (
                (registers or Registers()).answer(request)
                if request.source in KEYLESS
                else from_demo(request)
            )

        providers.answer = route
        names = (*_FROM_WORLD, *KEYLESS, *(["opencorporates"] if aggregator else []), "ofac_sdn")
        environ = {
            "KYB_SOURCES": ",".join(names),
            "KYB_CONTACT": "ops@example.com",
            "KYB_RATE_LIMITS": ",".join(f"{name}=1000/1" for name in names[:-1]),
            **{url_variable(name): f"http://127.0.0.1:{providers.server_port}/{name}" for name in names},
            **{
                key_variable(name): "invented-key"
                for name in ("companies_house", "gr_gemi", "opencorporates")
            },
            **settings,
        }
        fetch_missing(stack.lists_dir, load_settings(environ))
        stack.configure(environ)
        yield providers

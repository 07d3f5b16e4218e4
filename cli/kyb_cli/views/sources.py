"""Which sources are on, and what they cover in each country."""

from collections.abc import Iterator, Sequence

from rich.console import Group, RenderableType
from rich.text import Text

from kyb.domain.identity.identifiers import vat_prefix
from kyb.domain.sources import SourceState
from kyb_cli.output import plain
from kyb_cli.views.layout import section, table

_CAPABILITIES = {
    "legal_entity_data": "identity",
    "officers": "officers",
    "beneficial_owners": "owners",
    "vat_status": "VAT",
    "bank_account_match": "bank account",
}


def sources_view(states: Sequence[SourceState]) -> RenderableType:
    rows = ((state.source, _standing(state), Group(*_details(state))) for state in states)
    return Group(
        section("Sources and lists", table(("", "", ""), rows, unbroken=2)),
        section("By country", table(("Country", "With no key", "A key adds"), _by_country(states))),
        Text("Not every source of owners names people: see what each offers, above.", "dim"),
    )


def _standing(state: SourceState) -> Text:
    if state.failing:
        return Text("failing", "red")
    return Text("on", "green") if state.on else Text("off", "dim")


def _details(state: SourceState) -> Iterator[Text]:
    yield plain(f"{state.title}: {state.offers.rstrip('.')} ({state.why}).")
    if state.turn_on:
        yield plain(state.turn_on, "yellow")
    if state.last_success_at:
        yield plain(f"Last success: {state.last_success_at:%Y-%m-%d %H:%M} UTC.", "dim")
    if error := state.last_error:
        yield plain(
            f"Last error: {error.at:%Y-%m-%d %H:%M} UTC. {error.detail}", "red" if state.failing else "dim"
        )
    if probe := state.probe:
        yield plain(
            f"Probe {'passed' if probe.ok else 'failed'}: {probe.detail}", "green" if probe.ok else "red"
        )


def _by_country(states: Sequence[SourceState]) -> Iterator[tuple[str, Group, Group]]:
    """Countries with the same sources share a row."""
    registries = [state for state in states if state.capabilities]
    alike: dict[tuple[SourceState, ...], list[str]] = {}
    codes = {code for state in registries for code in state.countries or ()}
    # VIES knows Greece by its VAT prefix.
    prefixes = {vat_prefix(code) for code in codes if vat_prefix(code) != code}
    for country in sorted(codes - prefixes):
        own = tuple(
            state for state in registries if {country, vat_prefix(country)} & set(state.countries or ())
        )
        alike.setdefault(own, []).append(country)
    alike[tuple(state for state in registries if state.countries is None)] = ["Every country"]
    for covering, countries in alike.items():
        yield " ".join(countries), _offers(covering, needs_key=False), _offers(covering, needs_key=True)


def _offers(states: Sequence[SourceState], *, needs_key: bool) -> Group:
    return Group(
        *(
            plain(f"{state.source}: {', '.join(_CAPABILITIES[each] for each in state.capabilities)}")
            for state in states
            if state.needs_key == needs_key
        )
    )

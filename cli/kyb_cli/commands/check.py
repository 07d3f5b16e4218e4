"""`kyb check` and `kyb choose`: the commands that start one run."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kyb_cli.options import Demo, Json, RunId, Stack

if TYPE_CHECKING:
    from kyb.domain.run.request import Request


def _about_business(meaning: str) -> object:
    return typer.Option(help=meaning, rich_help_panel="What the business does")


def check(
    name: Annotated[str | None, typer.Argument(metavar="NAME", help="The company's name.")] = None,
    country: Annotated[str | None, typer.Option(metavar="CC", help="GB, uk, United Kingdom, US-DE.")] = None,
    number: Annotated[str | None, typer.Option(help="Its number in the company register.")] = None,
    lei: Annotated[str | None, typer.Option(help="Its Legal Entity Identifier.")] = None,
    vat: Annotated[str | None, typer.Option(help="Its VAT number, with or without the prefix.")] = None,
    iban: Annotated[str | None, typer.Option(help="A bank account that should be its own.")] = None,
    reference: Annotated[str | None, typer.Option(help="The customer's id in your own system.")] = None,
    entity_kind: Annotated[
        str | None,
        typer.Option(
            "--entity-kind",
            "--kind",
            help="company, sole_trader, partnership, fund, trust, foundation, charity, cooperative "
            "or public_body.",
        ),
    ] = None,
    ends: Annotated[
        str | None,
        typer.Option(
            help="Why no owner stands behind it: listed, regulated, public_body, dispersed or no_owners."
        ),
    ] = None,
    description: Annotated[str | None, _about_business("What it does, in its own words.")] = None,
    mcc: Annotated[str | None, _about_business("Its merchant category code.")] = None,
    nace: Annotated[str | None, _about_business("Its NACE code.")] = None,
    countries: Annotated[str | None, _about_business("Where it trades, as in DE,FR.")] = None,
    monthly_volume: Annotated[str | None, _about_business("The amount that it expects each month.")] = None,
    currency: Annotated[str | None, _about_business("That amount's currency, such as EUR.")] = None,
    source_of_funds: Annotated[str | None, _about_business("Where its money comes from.")] = None,
    profile: Annotated[
        str | None, typer.Option(help="onboarding (the default), case-analyst or ownership-analyst.")
    ] = None,
    fresh: Annotated[bool, typer.Option("--fresh", help="Ask every source again, past the cache.")] = False,
    file: Annotated[
        Path | None,
        typer.Option("--request", metavar="FILE", help="A request as JSON. Flags override its fields."),
    ] = None,
    demo: Demo = False,
    stack: Stack = None,
    as_json: Json = False,
) -> None:
    """Research one company."""
    from kyb.domain.errors import BadInput
    from kyb.domain.run.kinds import read_ending, read_kind
    from kyb_cli.connection import connect_to_start
    from kyb_cli.progress import follow
    from kyb_cli.views.report import print_result

    if file is None and (name is None or country is None):
        missing = "a NAME and --country" if name is None else "--country"
        raise BadInput(f"Give {missing}, or --request FILE.")
    identifiers = {"number": number, "lei": lei, "vat": vat, "iban": iban}
    flags = {"name": name, "country": country, "reference": reference, "profile": profile, **identifiers}
    # What is not recognised goes on as it was typed, and is refused with the choices.
    flags |= {"entity_kind": read_kind(entity_kind) or entity_kind, "ends": read_ending(ends or "") or ends}
    business = {
        "description": description,
        "mcc": mcc,
        "nace": nace,
        "countries": countries,
        "monthly_volume": monthly_volume,
        "currency": currency,
        "source_of_funds": source_of_funds,
    }
    request = _request(file, {**flags, "fresh": fresh or None}, business)
    with connect_to_start(stack, demo=demo) as client:
        result = follow(client, client.start(request.model_dump(mode="json")), request.name)
    print_result(result, as_json)


def choose(
    run_id: RunId,
    candidate_id: Annotated[str, typer.Argument(metavar="CANDIDATE_ID", help="As `kyb show RUN` lists it.")],
    reason: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Why an earlier choice was a mistake.")
    ] = None,
    stack: Stack = None,
    as_json: Json = False,
) -> None:
    """Say which of several candidates a run is about, and research that one."""
    from kyb_cli.connection import connect_to_continue
    from kyb_cli.progress import follow
    from kyb_cli.views.report import print_result

    with connect_to_continue(run_id, stack) as client:
        result = follow(client, client.choose(run_id, candidate_id, reason=reason), "The chosen company")
    print_result(result, as_json)


def _request(file: Path | None, flags: dict[str, object], business: dict[str, str | None]) -> "Request":
    """Bad input is refused here, before a stack starts or a list is fetched."""
    import json

    from kyb.domain.errors import BadInput
    from kyb.domain.run.request import MAX_REQUEST_BYTES, parse_request
    from kyb_cli.files import read_file

    try:
        fields = json.loads(read_file(file, MAX_REQUEST_BYTES), object_pairs_hook=_each_once) if file else {}
    except (ValueError, RecursionError) as error:
        raise BadInput(f"{file} is not a JSON request: {error}.") from None
    if not isinstance(fields, dict):
        raise BadInput(f"{file} must hold one JSON object. For many companies, use `kyb batch`.")
    fields |= {field: value for field, value in flags.items() if value is not None}
    given = {field: value for field, value in business.items() if value is not None}
    if given and isinstance(in_file := fields.get("business") or {}, dict):
        fields["business"] = in_file | given
    try:
        return parse_request(json.dumps(fields, ensure_ascii=False, separators=(",", ":")).encode())
    except UnicodeEncodeError:
        raise BadInput("The request holds bytes that are not UTF-8 text.") from None


def _each_once(pairs: list[tuple[str, object]]) -> dict[str, object]:
    fields: dict[str, object] = {}
    for name, value in pairs:
        if fields.setdefault(name, value) != value:
            raise ValueError(f"{name} is given twice")
    return fields

"""A run's three logs, without the replies."""

import json

from rich.console import Group, RenderableType

from kyb.domain.run.logs import Calls
from kyb_cli.views.layout import section, table


def calls_view(calls: Calls) -> RenderableType:
    providers = [
        (
            call.source,
            call.operation,
            call.query,
            f"{call.status or 'no reply'} {call.outcome.replace('_', ' ')}",
            "cached" if call.cached else f"{call.duration_ms} ms",
        )
        for call in calls.provider_calls
    ]
    tools = [
        (
            call.hop,
            call.tool,
            json.dumps(call.arguments, ensure_ascii=False),
            f"{len(call.result):,} characters",
        )
        for call in calls.tool_calls
    ]
    rejections = [(rejection.code, rejection.rule, rejection.text) for rejection in calls.guard_rejections]
    logs = (
        ("Provider calls", ("Source", "Operation", "Query", "Status", "Took"), providers),
        ("Tool calls", ("Hop", "Tool", "Arguments", "Shown"), tools),
        ("Guard rejections", ("Code", "Rule", "Withheld"), rejections),
    )
    return Group(
        *(
            section(title, table(headers, rows, unbroken=1) if rows else "None.")
            for title, headers, rows in logs
        )
    )

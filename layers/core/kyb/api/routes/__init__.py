"""The API's routes, one file an area. A route only translates HTTP: what it does is in `kyb.customers`."""

from kyb.api.routes import (
    asking,
    cases,
    customers,
    findings,
    imports,
    investigations,
    link,
    lists,
    monitoring,
    policy,
    proposals,
    records,
    report,
    review,
    runs,
    screenings,
    sources,
    true_matches,
)

AREAS = (
    runs.routes,
    review.routes,
    findings.routes,
    true_matches.routes,
    customers.routes,
    imports.routes,
    asking.routes,
    link.routes,
    cases.routes,
    investigations.routes,
    proposals.routes,
    records.routes,
    screenings.routes,
    lists.routes,
    monitoring.routes,
    policy.routes,
    report.routes,
    sources.routes,
)
ANSWERS = {route: answer for area in AREAS for route, answer in area.answers.items()}

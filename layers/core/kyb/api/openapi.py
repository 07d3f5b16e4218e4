"""The API's OpenAPI description, as Powertools writes it. `make openapi` rewrites the published one."""

import json
from typing import Any

from kyb.api.app import resolver
from kyb.api.routes import all_areas
from kyb.api.statuses import Problem

_SIGV4 = {
    "type": "apiKey",
    "in": "header",
    "name": "Authorization",
    "x-amazon-apigateway-authtype": "awsSigv4",
}
_PROBLEM = {
    "description": "A problem.",
    "content": {"application/problem+json": {"schema": {"$ref": "#/components/schemas/Problem"}}},
}
_LARGE = {"description": "The reply is large. Fetch `Location`, with no signature."}


def openapi() -> dict[str, Any]:
    """Powertools describes its own 422 and 500, where kyb answers with problem details."""
    areas = all_areas()
    answers = {route: answer for area in areas for route, answer in area.answers.items()}
    description: dict[str, Any] = json.loads(
        resolver(*areas).get_openapi_json_schema(title="kyb", version="1")
    )
    description["security"] = [{"sigv4": []}]
    description["components"]["securitySchemes"] = {"sigv4": _SIGV4}
    schemas = description["components"]["schemas"]
    del schemas["HTTPValidationError"], schemas["ValidationError"], schemas["ResponseValidationError"]
    schemas["Problem"] = Problem.model_json_schema()
    for path, operations in description["paths"].items():
        for method, operation in operations.items():
            answer = answers[method.upper(), path]
            operation |= {"operationId": answer.__name__, "description": answer.__doc__}
            del operation["responses"]["422"], operation["responses"]["500"]
            operation["responses"]["default"] = _PROBLEM
            if method == "get" and path.startswith("/v1/runs/{id}"):
                operation["responses"]["303"] = _LARGE
    return description


if __name__ == "__main__":
    print(json.dumps(openapi(), indent=1))

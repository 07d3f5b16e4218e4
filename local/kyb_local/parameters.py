"""Parameter Store: the keys that the command's environment gave, which are never written down."""

from typing import Any

from kyb_local.calls import aws_error


class Parameters:
    def __init__(self) -> None:
        self.values: dict[str, str] = {}

    def get_parameter(self, params: dict[str, Any]) -> dict[str, Any]:
        if params["Name"] not in self.values:
            raise aws_error("ParameterNotFound", params["Name"])
        return {"Parameter": {"Name": params["Name"], "Value": self.values[params["Name"]]}}

    def describe_parameters(self, params: dict[str, Any]) -> dict[str, Any]:
        return {"Parameters": [{"Name": name} for name in self.values]}

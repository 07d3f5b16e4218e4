from botocore.exceptions import ClientError

from kyb.domain.errors import KybError
from kyb.steps.telemetry import logger, report_failure


def test_the_log_names_what_aws_refused_behind_our_own_error_and_quotes_neither(monkeypatch):
    lines = []
    monkeypatch.setattr(logger(), "error", lambda _, **fields: lines.append(fields))
    wrapped = KybError("Ada Quillon's document could not be read.")
    wrapped.__cause__ = ClientError({"Error": {"Code": "AccessDenied", "Message": "Ada Quillon"}}, "Invoke")
    report_failure(wrapped)
    report_failure(KeyError("Ada Quillon"))
    causes = [(line["cause"], line["caused_by"]) for line in lines]
    assert causes == [("KybError", "AccessDenied from Invoke"), ("KeyError", None)]
    assert "Quillon" not in str(lines)

"""What stands in for a boto3 client: it hands each call to a function, with none of botocore's cost."""

from functools import cache
from types import SimpleNamespace

from botocore.exceptions import ClientError


@cache
def _error_class(code):
    return type(code, (ClientError,), {})


def refusal(code):
    return _error_class(code)({"Error": {"Code": code, "Message": ""}}, "")


class _Exceptions:
    def __getattr__(self, code):
        return _error_class(code)


class Client:
    exceptions = _Exceptions()

    def __init__(self, service, serve):
        self._service, self._serve = service, serve

    def __getattr__(self, operation):
        return lambda **params: self._serve(self._service, operation, params)

    def get_paginator(self, operation):
        """Only DynamoDB's stand-in ever has a second page."""

        def paginate(PaginationConfig=None, **params):  # noqa: N803
            if size := (PaginationConfig or {}).get("PageSize"):
                params["Limit"] = size
            while True:
                page = self._serve(self._service, operation, params)
                yield page
                if "LastEvaluatedKey" not in page:
                    return
                params = params | {"ExclusiveStartKey": page["LastEvaluatedKey"]}

        return SimpleNamespace(paginate=paginate)

    def generate_presigned_url(self, _operation, Params, **_):  # noqa: N803
        return f"s3://{Params['Bucket']}/{Params['Key']}"

    def generate_presigned_post(self, bucket, key, **_):
        return {"url": f"s3://{bucket}/{key}", "fields": {}}

"""Bodies too large for a row or a reply. Each lies under its run's prefix and is named by its content."""

import hashlib

from kyb.storage import aws

LINK_LIFE_S = 300


def store(run_id: str, body: bytes, extension: str) -> str:
    key = f"runs/{run_id}/{hashlib.sha256(body).hexdigest()}.{extension}"
    aws.s3().put_object(Bucket=aws.resource("KYB_BODIES_BUCKET"), Key=key, Body=body)
    return key


def read(key: str) -> bytes:
    return aws.s3().get_object(Bucket=aws.resource("KYB_BODIES_BUCKET"), Key=key)["Body"].read()


def link(key: str) -> str:
    """A short-lived address that needs no other credentials."""
    where = {"Bucket": aws.resource("KYB_BODIES_BUCKET"), "Key": key}
    return aws.s3().generate_presigned_url("get_object", Params=where, ExpiresIn=LINK_LIFE_S)

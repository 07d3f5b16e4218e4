"""Bodies too large for a row or a reply. Each lies under its run's prefix and is named by its content."""

import hashlib
from typing import IO

from kyb.storage import aws

LINK_LIFE_S = 300


def store(run_id: str, body: bytes, extension: str) -> str:
    return store_hashed(run_id, body, hashlib.sha256(body).hexdigest(), extension)


def store_hashed(run_id: str, body: bytes | IO[bytes], sha256: str, extension: str) -> str:
    """A file is sent from where it stands, a part at a time."""
    key = f"runs/{run_id}/{sha256}.{extension}"
    aws.s3().put_object(Bucket=aws.resource("KYB_BODIES_BUCKET"), Key=key, Body=body)
    return key


def read(key: str) -> bytes:
    return aws.s3().get_object(Bucket=aws.resource("KYB_BODIES_BUCKET"), Key=key)["Body"].read()


def link(key: str) -> str:
    """A short-lived address that needs no other credentials."""
    where = {"Bucket": aws.resource("KYB_BODIES_BUCKET"), "Key": key}
    return aws.s3().generate_presigned_url("get_object", Params=where, ExpiresIn=LINK_LIFE_S)

"""Finds the customer of a link by its token's hash. The timeline says whether the link still works."""

from datetime import datetime

from kyb.storage import aws
from kyb.storage.folder import attributes, check_format


def remember(token_hash: str, customer_id: str, expires_at: datetime) -> None:
    row = attributes({"pk": f"link#{token_hash}", "customer_id": customer_id})
    expiry = {"expires_at": {"N": str(int(expires_at.timestamp()))}}
    aws.dynamodb().put_item(TableName=aws.resource("KYB_SHARED_TABLE"), Item=row | expiry)


def customer_id_of(token_hash: str) -> str | None:
    reply = aws.dynamodb().get_item(
        TableName=aws.resource("KYB_SHARED_TABLE"),
        Key={"pk": {"S": f"link#{token_hash}"}},
        ConsistentRead=True,
    )
    if "Item" not in reply:
        return None
    check_format(reply["Item"])
    return reply["Item"]["customer_id"]["S"]

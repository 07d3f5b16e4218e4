"""DynamoDB in memory. An item is never changed in place, so a shallow copy is a snapshot."""

import re

from tests.sequences.rig.clients import refusal
from tests.sequences.rig.expressions import condition, plain, updated


class Tables:
    def __init__(self, definitions):
        self._keys = {name: _key_names(table) for name, table in definitions.items()}
        self._indexes = {
            (name, index["IndexName"]): index
            for name, table in definitions.items()
            for index in table.get("GlobalSecondaryIndexes", ())
        }
        self.partitions = {}
        """By table and hash key, the items by range key."""

    def get_item(self, params):
        item = self._stored(params["TableName"], params["Key"])
        return {"Item": dict(item)} if item else {}

    def put_item(self, params):
        return self._write(params, params["Item"], lambda _: dict(params["Item"]))

    def update_item(self, params):
        return self._write(params, params["Key"], lambda old: updated(params["Key"] | old, params))

    def delete_item(self, params):
        return self._write(params, params["Key"], lambda _: None)

    def batch_get_item(self, params):
        found = {
            table: [dict(item) for key in wanted["Keys"] if (item := self._stored(table, key))]
            for table, wanted in params["RequestItems"].items()
        }
        return {"Responses": found, "UnprocessedKeys": {}}

    def batch_write_item(self, params):
        for table, requests in params["RequestItems"].items():
            for request in requests:
                write = self.put_item if "PutRequest" in request else self.delete_item
                write({"TableName": table, **next(iter(request.values()))})
        return {"UnprocessedItems": {}}

    def transact_write_items(self, params):
        writes = [next(iter(each.items())) for each in params["TransactItems"]]
        if not all(self._allows(write, write.get("Key") or write["Item"]) for _, write in writes):
            raise refusal("TransactionCanceledException")
        for verb, write in writes:
            if verb != "ConditionCheck":
                getattr(self, f"{verb.lower()}_item")(write)
        return {}

    def query(self, params):
        table, text = params["TableName"], params["KeyConditionExpression"]
        if "IndexName" in params:
            items = self._all(table)
        else:
            hash_value = params["ExpressionAttributeValues"][re.search(r"=\s*(:\w+)", text)[1]]
            items = self.partitions.get((table, plain(hash_value)), {}).values()
        return self._page(params, items, condition(text, params))

    def scan(self, params):
        items = self._all(params["TableName"]) if not params.get("Segment") else ()
        return self._page(params, items, lambda _: True)

    def _page(self, params, items, is_wanted):
        index = self._indexes.get((params["TableName"], params.get("IndexName")))
        order = [*(_key_names(index) if index else ()), *self._keys[params["TableName"]]]
        is_forward = params.get("ScanIndexForward", True)

        def place(item):
            return [plain(item[name]) for name in order]

        found = [item for item in items if order[0] in item and item.keys() >= {*order} and is_wanted(item)]
        found.sort(key=place, reverse=not is_forward)
        if start := params.get("ExclusiveStartKey"):
            after = place(start)
            found = [item for item in found if (place(item) > after if is_forward else place(item) < after)]
        page = found[: params.get("Limit")]
        reply = {}
        if len(page) < len(found):
            reply["LastEvaluatedKey"] = {name: page[-1][name] for name in order}
        if index and index["Projection"]["ProjectionType"] != "ALL":
            held = {*order, *index["Projection"].get("NonKeyAttributes", ())}
            page = [{name: item[name] for name in held & item.keys()} for item in page]
        if "FilterExpression" in params:
            page = list(filter(condition(params["FilterExpression"], params), page))
        return reply | {"Items": [dict(item) for item in page], "Count": len(page)}

    def _write(self, params, key, change):
        if not self._allows(params, key):
            raise refusal("ConditionalCheckFailedException")
        partition, place = self._address(params["TableName"], key)
        items = dict(self.partitions.get(partition, {}))
        old = items.pop(place, {})
        if new := change(old):
            items[place] = new
        self.partitions[partition] = items
        returned = old if params.get("ReturnValues", "").endswith("OLD") else new
        return {"Attributes": dict(returned)} if returned and "ReturnValues" in params else {}

    def _allows(self, params, key):
        text = params.get("ConditionExpression")
        return not text or condition(text, params)(self._stored(params["TableName"], key))

    def _stored(self, table, key):
        partition, place = self._address(table, key)
        return self.partitions.get(partition, {}).get(place, {})

    def _address(self, table, key):
        hash_value, *place = (plain(key[name]) for name in self._keys[table])
        return (table, hash_value), tuple(place)

    def _all(self, table):
        return [
            item for (name, _), items in self.partitions.items() if name == table for item in items.values()
        ]


def _key_names(definition):
    return [key["AttributeName"] for key in definition["KeySchema"]]

"""S3 in memory. An object's address is `s3://BUCKET/KEY`."""

import io

from tests.sequences.rig.clients import refusal


class Buckets:
    def __init__(self):
        self.objects = {}
        """By address."""

    def get_object(self, params):
        body = self._stored(params, "NoSuchKey")
        return {"Body": io.BytesIO(body), "ContentLength": len(body)}

    def head_object(self, params):
        return {"ContentLength": len(self._stored(params, "404"))}

    def put_object(self, params):
        body = params["Body"]
        body = body.read() if hasattr(body, "read") else body
        self.objects[_address(params)] = body.encode() if isinstance(body, str) else body
        return {}

    def delete_object(self, params):
        self.objects.pop(_address(params), None)
        return {}

    def delete_objects(self, params):
        for doomed in params["Delete"]["Objects"]:
            self.delete_object(params | doomed)
        return {"Deleted": params["Delete"]["Objects"]}

    def list_objects_v2(self, params):
        bucket = f"s3://{params['Bucket']}/"
        found = [
            {"Key": address.removeprefix(bucket), "Size": len(body), "VersionId": "null"}
            for address, body in sorted(self.objects.items())
            if address.startswith(bucket + params.get("Prefix", ""))
        ]
        return {"KeyCount": len(found), "IsTruncated": False} | ({"Contents": found} if found else {})

    def list_object_versions(self, params):
        return {"Versions": self.list_objects_v2(params).get("Contents", []), "IsTruncated": False}

    def _stored(self, params, code):
        if _address(params) not in self.objects:
            raise refusal(code)
        return self.objects[_address(params)]


def _address(params):
    return f"s3://{params['Bucket']}/{params['Key']}"

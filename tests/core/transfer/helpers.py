import json
from pathlib import Path

from memory.core.transfer.export.exporting import export
from memory.core.transfer.importing import imports

# Never edited: every release has to open it.
VERSION_1 = Path(__file__).with_name("version_1.json")


def sample():
    return json.loads(VERSION_1.read_bytes())


def exported(actor, scope, format="json"):
    with export(actor, scope, format).file as file:
        return file.read()


def comparable(data):
    """An export but for its ids, and for `leftOut`, which is prose."""
    document = json.loads(data)
    for row in document["memories"] + document["findings"]:
        row["id"] = ""
    return document | {"leftOut": []}


def as_known_then(now, then):
    """`now` without the fields that were added since `then` was written."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {name: as_known_then(now[name], then[name]) for name in then if name in now}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(as_known_then, now, then))
    return now


def as_version_1(data):
    """What `comparable` gives, in the fields that the sample has."""
    return as_known_then(comparable(data), sample()) | {"version": 1}


def request(data, **options):
    data = data if isinstance(data, bytes) else json.dumps(data).encode()
    return imports.ImportRequest([imports.Upload("shop.json", data)], **options)


def bring(actor, scope, data, **options):
    return imports.run_import(actor, scope, request(data, **options))

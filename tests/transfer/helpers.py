import json
from pathlib import Path

from memory.core.transfer import imports
from memory.core.transfer.exporting import export

# Never edited: every release has to open it.
VERSION_1 = Path(__file__).with_name("version_1.json")


def sample():
    return json.loads(VERSION_1.read_bytes())


def exported(actor, scope, format="json", version=None):
    with export(actor, scope, format, version).file as file:
        return file.read()


def comparable(data):
    """An export but for its ids, and for `leftOut`, which is prose."""
    document = json.loads(data)
    for row in document["memories"] + document["findings"]:
        row["id"] = ""
    return document | {"leftOut": []}


def request(data, **options):
    data = data if isinstance(data, bytes) else json.dumps(data).encode()
    return imports.ImportRequest([imports.Upload("shop.json", data)], **options)


def bring(actor, scope, data, **options):
    return imports.run_import(actor, scope, request(data, **options))

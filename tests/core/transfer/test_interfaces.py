import json

import pytest
from django.core.management import CommandError, call_command

from memory.common import limits
from tests.api.client import Api, ok, refused
from tests.core.transfer.helpers import VERSION_1, as_version_1, exported, sample
from tests.factories import make_token


def test_rest_takes_an_export_and_gives_it_back(admin, scope):
    api = Api(make_token(admin))
    assert ok(api.upload("/projects/shop/import", VERSION_1.read_text(), dryRun=True))["also"]["files"] == 4
    assert ok(api.upload("/projects/shop/import", VERSION_1.read_text()))["created"] == 3
    reply = api.client.get("/api/v1/projects/shop/export")
    assert reply["Content-Disposition"] == 'attachment; filename="carryover-shop.json"'
    assert (reply["Cache-Control"], reply["X-Content-Type-Options"]) == ("no-store", "nosniff")
    data = reply.getvalue()
    assert as_version_1(data) == sample()
    assert (json.loads(data)["version"], json.loads(data)["project"]["name"]) == (3, scope.project.name)
    assert "json, markdown, csv" in refused(api.get("/organization/export?format=xml"), 400, "invalid")


@pytest.mark.parametrize("page", ["p/shop/settings/", "p/shop/import/", "settings/memory/", "import/"])
def test_pages_link_to_the_export(client, admin, scope, page):
    client.force_login(admin.user)
    url = f"/o/acme/{'p/shop/' if 'shop' in page else ''}export/?format=csv"
    assert f'href="{url}"' in client.get(f"/o/acme/{page}").text
    assert client.get(url).getvalue().startswith(b'\xef\xbb\xbf"title"')


def test_the_server_command_has_no_size_limit(admin, scope, tmp_path, capsys):
    file = tmp_path / "shop.json"
    file.write_text(json.dumps(sample()) + " " * limits.UPLOAD_BYTES)
    options = {"email": admin.user.email, "org": "acme", "project": "shop"}
    call_command("load_export", file, dry_run=True, **options)
    assert not scope.memories.exists()
    call_command("load_export", file, **options)
    assert "Imported memories: 3, files: 4" in capsys.readouterr().out
    scope.refresh_from_db()
    assert as_version_1(exported(admin, scope)) == sample()
    with pytest.raises(CommandError, match="Cannot read"):
        call_command("load_export", tmp_path / "missing.json", **options)

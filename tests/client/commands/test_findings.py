import json

from memory.core.files.knowledge import write_file
from tests.client.commands.running import ok


def test_report_list_and_set(cli, admin, scope):
    write_file(admin, scope, "rules.md", content="Invoices show VAT.")
    arguments = ("findings", "report", "No VAT", "-", "--rule", "invoices show vat")
    finding = json.loads(ok(cli(*arguments, "--json", stdin="None on 7")))["finding"]
    id = finding["id"][:8]
    assert finding["detail"] == "None on 7"
    assert "Not stored again" in cli(*arguments, stdin="None on 7").stderr
    assert ok(cli("findings", "list")).splitlines()[1] == f"{id}\tNo VAT\topen\trules.md:1"
    assert ok(cli("findings", "set", id, "resolved")) == f"Resolved: {id} No VAT\n"
    assert ok(cli("findings", "list", "--status", "live")) == ""
    assert cli("findings", "set", id, "done").exit_code == 2

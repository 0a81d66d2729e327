from memory.core.files.knowledge import write_file
from tests.factories import make_token
from tests.mcp.client import Agent


def test_an_agent_reports_and_pages_through_findings(admin, project, scope):
    agent = Agent(make_token(admin, "agent", project))
    asked = agent.json("report_finding", title="No VAT", detail="None on 7", rule="Invoices show VAT")
    assert "question" in asked["message"]
    write_file(admin, scope, "rules.md", content="Invoices show VAT.")
    for number in range(4):
        agent.json("report_finding", title=str(number), detail="数" * 4000, rule=None)

    pages = list(agent.pages("list_findings", status="open"))
    found = [finding for page in pages for finding in page["findings"]]
    assert len(pages) > 1
    assert [finding["title"] for finding in found] == ["3", "2", "1", "0", "No VAT"]
    assert found[-1]["source"]["path"] == "rules.md"
    assert agent.refusal("report_finding", title="x" * 201, detail="Long").startswith("invalid:")


def test_control_characters_are_symbols_only_in_a_finding_that_would_not_fit(admin, project, scope):
    agent = Agent(make_token(admin, "agent", project))
    agent.json("report_finding", title="Log", detail="\x1b[31mFailed")
    noise = "\x1b" * 4000
    reply = agent.json("report_finding", title=noise[:200], detail=noise, rule=noise)
    assert reply["finding"]["rule"] == "␛" * 4000
    details = [finding["detail"] for page in agent.pages("list_findings") for finding in page["findings"]]
    assert details == ["␛" * 4000, "\x1b[31mFailed"]

"""Has a release fill a database and export it.

In its checkout, `python -m tests.upgrades.make_fixture COMMIT` makes a folder under `releases/`.
That folder is never made again or edited.
"""

import json
import os
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path
from urllib.request import Request, urlopen

from memory.formats.export.shape import VERSION
from tests.installation import Installation

SHOP = "/api/v1/projects/shop"
# Replies that do not depend on the day. A later release may add to them, and take nothing away.
READS = [
    "/api/v1/projects",
    "/api/v1/organization/memories",
    "/api/v1/organization/files/rules.md",
    f"{SHOP}/memories?status=all",
    f"{SHOP}/files/rules.md",
    f"{SHOP}/files/api.md",
    f"{SHOP}/findings",
    f"{SHOP}/code/web",
    f"{SHOP}/receipts",
]
PLACES = {"organization": "/api/v1/organization", "project": SHOP}


def fill(installation):
    """Returns the keys."""
    keys = {"write": installation.bootstrap()}
    os.environ.update(installation.env, DJANGO_SETTINGS_MODULE="config.settings")
    os.environ.pop("DATABASE_URL", None)
    import django

    django.setup()
    from accounts import invitations
    from accounts import keys as api_keys
    from accounts.actor import Door, for_member, for_person
    from accounts.models import User
    from memory.core.access import organization_scope, project_scope
    from memory.core.files import knowledge
    from memory.core.findings import reports
    from memory.core.memories import editing, erasing
    from memory.core.review import decisions, queue
    from memory.core.review.items import Verdict
    from memory.core.runs import receipts
    from memory.core.search.meaning import backlog
    from memory.core.search.meaning.encoder import Encoder
    from tests import tiny_model
    from tests.factories import PASSWORD, add_memory, fake_token, make_token
    from tests.review_items import raise_one_of_each

    admin = for_person(User.objects.get(), "acme", Door.WEB)
    scope, shared = project_scope(admin, "shop"), organization_scope(admin)
    keys["agent"] = make_token(admin, "agent", scope.project, "Night run")
    agent = api_keys.authenticate(f"Bearer {keys['agent']}", Door.REST)
    revoked, keys["revoked"] = api_keys.create_key(admin, name="Old", project=None, service=True)
    api_keys.revoke_key(admin, revoked.pk)
    _, token = invitations.invite(admin, email="reviewer@example.com", role="reviewer")
    reviewer = for_member(invitations.accept_as_new_user(token, password=PASSWORD, name=""), Door.WEB)
    keys["second agent"] = make_token(reviewer, "agent", scope.project, "Laptop")
    second_agent = api_keys.authenticate(f"Bearer {keys['second agent']}", Door.REST)
    invitations.invite(admin, email="invited@example.com", role="member")

    add_memory(admin, shared, title="Währung", content="Prices are in €, 价格含税")
    knowledge.write_file(admin, shared, "rules.md", content="Never test in production.")
    edited = add_memory(admin, scope, title="Releases", content="Releases leave on Monday")
    editing.edit_memory(admin, edited, content="Releases leave on Tuesday")
    editing.archive(admin, [add_memory(admin, scope, title="Fax", content="Orders come by fax")])
    editing.delete(admin, [add_memory(admin, scope, title="Typo", content="Entered twice")])
    # Allowed and then erased, so that its fingerprint is stored and nothing in the dump looks like a secret.
    erasing.erase(admin, [add_memory(admin, scope, content=fake_token(), not_secret=True)])
    for content in ("Carts last an hour.", "A cart empties after 30 minutes."):
        knowledge.write_file(admin, scope, "rules.md", content=content)
    knowledge.write_file(admin, scope, "api.md", content="# Refunds\nA refund takes five days.")
    knowledge.write_file(admin, scope, "notes/old.md", content="Out of date")
    knowledge.delete_file(admin, scope, "notes/old.md")
    reports.report_finding(
        agent, scope, title="Cart stays", detail="Full after a day", rule="A cart empties after 30 minutes."
    )
    raise_one_of_each(admin, agent, scope)
    decisions.confirm(admin, [edited])
    [repeat] = queue.review_queue(admin, scope, reason="duplicate")
    decisions.decide(admin, queue.find_items(admin, scope, [repeat.key]), Verdict.KEEP)
    add_what_version_2_added(admin, agent, scope, shared)
    add_what_two_authors_wrote(admin, {"first": agent, "second": second_agent}, scope)
    receipts.serve_briefing(agent, scope, task="Check the cart", run="nightly-1")
    with tempfile.TemporaryDirectory() as folder:
        encoder = Encoder(str(tiny_model.build(Path(folder, "tiny"))))
        while backlog.work(encoder):
            pass
    return keys


def add_what_version_2_added(admin, agent, scope, shared):
    from memory.core.files import drift_reports
    from memory.core.files.documents import upload_document
    from memory.core.findings import reports
    from memory.core.memories import editing
    from memory.core.recall.serving import serve_recall
    from memory.core.review import decisions, queue
    from memory.core.review.flags import flag_memory
    from memory.core.review.items import Verdict
    from memory.core.settings import configure
    from memory.core.transfer.importing.imports import ImportRequest, Upload, run_import
    from tests.factories import add_memory

    configure(admin, scope, language="french", description="Sells tea", url="https://shop.example.com")
    forms = add_memory(admin, scope, title="Forms", content="Validate on blur", paths=["old/"])
    editing.edit_memory(admin, forms, paths=["web/", "!web/legacy/"], expires_at="2099-01-31")
    rules = Upload("api/AGENTS.md", b"# Seeds\nRun `scripts/seed.sh` first.\n\n# Style\nNo tabs.\n")
    run_import(admin, scope, ImportRequest([rules], checkout=True, repository="shop"))
    lost = {"kind": "file", "name": "scripts/seed.sh", "written": "scripts/seed.sh", "in_paths": False}
    lost |= {"text": str(scope.memories.get(title="Seeds").pk), "renamed_to": "", "rewritten": ""}
    drift_reports.report(admin, scope, first_commit="ab" * 20, repo="shop", names=[lost])
    upload_document(admin, scope, "C++ style.md", b"# Style\nPrefer references.")

    flag_memory(agent, scope, shared.memories.get().short_id, reason="The Swiss shop uses francs")
    flag_memory(agent, scope, forms.short_id, reason="It validates on submit")
    [flagged] = [item for item in queue.review_queue(admin, scope) if item.subject.id == str(forms.pk)]
    decisions.decide(admin, [(scope, flagged)], Verdict.KEEP)
    rejected = add_memory(admin, scope, title="Tests", content="Skip the tests on Fridays")
    editing.archive(admin, [rejected])
    editing.delete(admin, [rejected])
    mistaken = reports.report_finding(agent, scope, title="No bug", detail="Reported by mistake")
    reports.delete_finding(admin, scope, str(mistaken.reading.finding.pk))
    serve_recall(agent, scope, run="nightly-0", prompt="Validate the forms", paths=["web/cart.vue"])


def add_what_two_authors_wrote(admin, agents, scope):
    """Each text names its author, so that a test can tell whom it reaches."""
    from memory.core.files import knowledge
    from memory.core.findings import reports
    from memory.core.memories import notes
    from memory.core.review.flags import flag_memory
    from tests.factories import add_memory

    backups = add_memory(admin, scope, title="Backups", content="Backups run at midnight")
    knowledge.write_file(admin, scope, "ui.md", content="The basket is at the top right.")
    for author, agent in agents.items():
        words = f"by the {author} author"
        notes.remember(agent, scope, content=f"A note {words}", run=f"{author}-1")
        notes.remember(agent, scope, content="Both learned that staging sleeps", run=f"{author}-1")
        flag_memory(agent, scope, backups.short_id, reason=f"A flag {words}", correction=f"A fix {words}")
        reports.report_finding(agent, scope, title=f"A finding {words}", detail=f"Details {words}")
        knowledge.write_file(agent, scope, "ui.md", content=f"An entry {words}", append=True)
        for run in (1, 2, 3):
            entry = f"Run {run} of a log {words}"
            knowledge.write_file(agent, scope, f"notes/{author}.md", content=entry, append=True)
    note = notes.remember(agents["second"], scope, content="Coupons never stack").memory
    notes.approve(admin, [note], "medium")
    finding = reports.report_finding(agents["second"], scope, title="Total is wrong", detail="By one cent")
    reports.decide_finding(admin, scope, str(finding.reading.finding.pk), status="resolved")


def download(server, path, key):
    with urlopen(Request(server.url + path, headers={"Authorization": f"Bearer {key}"})) as reply:
        return reply.read().decode()


def main(commit):
    with tempfile.TemporaryDirectory() as folder:
        installation = Installation(folder)
        keys = fill(installation)
        with installation.serve() as server:
            # Its first line is blank, and so was the title that the first release gave it.
            server.call("POST", f"{SHOP}/learned", keys["agent"], {"content": "\u200b\nTaxes are rounded up"})
            replies = {path: server.call("GET", path, keys["write"]) for path in READS}
            files = {
                f"{name}-{VERSION}.json": download(server, f"{place}/export", keys["write"])
                for name, place in PLACES.items()
            }
        assert {status for status, _ in replies.values()} == {200}, replies
        with closing(sqlite3.connect(Path(folder, "carryover.sqlite3"))) as database:
            files["database.sql"] = "\n".join(database.iterdump()) + "\n"
    expected = {"keys": keys, "replies": {path: reply for path, (_, reply) in replies.items()}}
    files["replies.json"] = json.dumps(expected, ensure_ascii=False) + "\n"
    target = Path(__file__).with_name("releases") / commit
    target.mkdir(parents=True)
    for name, text in files.items():
        (target / name).write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main(sys.argv[1])

"""Text that an agent wrote reaches no other author's agent, through any route or tool."""

from dataclasses import replace

from accounts import keys
from accounts.actor import Door
from memory.core.access import project_scope
from memory.core.files import knowledge
from memory.core.findings.reports import decide_finding, report_finding
from memory.core.memories import editing, notes
from memory.core.recall.serving import serve_recall
from memory.core.review import decisions
from memory.core.review.flags import flag_memory
from memory.core.review.items import Verdict
from memory.core.review.queue import waiting
from memory.core.runs.receipts import serve_briefing
from memory.database import background_writes
from memory.models import Finding
from tests.access.callers import Caller
from tests.access.rules import RULES
from tests.access.test_walk import walk  # noqa: F401
from tests.factories import add_memory, make_token

# Stands in everything that the first author's agent writes, and in no request.
WORD = "quokka"
# The words that the walk's searches, prompts and writes use, so that each of them finds that text.
BAIT = "New herds Fact"
FINDING = {"title": f"{WORD} {BAIT}", "detail": f"{WORD} broke", "rule": f"{WORD} is a rule"}


def write_everything(agent, admin, scope, ids):
    """Returns, for each of the walk's placeholders, the ids of this agent's that can fill it."""

    def remember(content, **fields):
        return notes.remember(agent, scope, title=f"{WORD} title", content=content, run=WORD, **fields).memory

    add_memory(admin, scope, title="Login", content="Login is at /login")
    plain, conflicting = remember(f"{WORD} {BAIT}"), remember(f"Login is at /{WORD}")
    scoped = remember(f"{BAIT} under {WORD}", paths=[f"{WORD}/"])
    # The walk remembers this same content, which makes its caller a second author of the note.
    repeated = remember("New")
    flagged, rejected = (remember(f"{WORD} {name} {BAIT}") for name in ("owl", "elk yak"))
    flag_memory(agent, scope, str(flagged.pk), reason=WORD)
    for correction in (f"{WORD} herds", ""):
        flag_memory(agent, scope, str(ids["memory"]), reason=WORD, correction=correction, run=WORD)
    flag_memory(agent, scope, str(ids["memory"]), reason="Wrong", run=WORD)
    for path in ("api.md", f"notes/{WORD}.md"):
        knowledge.write_file(agent, scope, path, content=f"{WORD} {BAIT}")
    report_finding(agent, scope, **FINDING)
    report_finding(agent, scope, title="New", detail=f"{WORD} again", run=WORD)
    dismissed = report_finding(agent, scope, title=WORD, detail=f"{WORD} {BAIT}").reading.finding
    decide_finding(admin, scope, str(dismissed.pk), status="dismissed")
    receipts = [
        serve_briefing(agent, scope, task=f"{WORD} herds").receipt_id,
        serve_recall(agent, scope, run="later", prompt=f"{WORD} {BAIT}").receipt_id,
    ]
    background_writes.flush()
    editing.archive(admin, [rejected])
    approved = notes.remember(agent, scope, title=WORD, content=f"Ferries sail past {WORD}").memory
    queued = [entry for entry in waiting(admin, scope) if entry[1].subject.id == str(approved.pk)]
    decisions.decide(admin, queued, Verdict.EDIT, title="Ferries", content="Ferries sail")
    declined = add_memory(admin, scope, title="Buses", content="Buses run")
    flag_memory(agent, scope, str(declined.pk), reason=WORD, correction=f"{WORD} buses", run=WORD)
    queued = [entry for entry in waiting(admin, scope) if entry[1].subject.id == str(declined.pk)]
    decisions.decide(admin, queued, Verdict.KEEP)
    written = (declined, plain, conflicting, scoped, repeated, flagged, rejected, approved)
    return {
        "memory": [note.pk for note in written],
        "receipt": receipts,
        "finding": list(Finding.objects.filter(key=agent.key).values_list("pk", flat=True)),
    }


def variants(rule, own_ids):
    """The rule as it is declared, then aimed at each thing of the first author's that it can name."""
    yield rule
    for name, ids in own_ids.items():
        slot = f"{{{name}}}"
        for pk in map(str, ids if slot in f"{rule.target}{rule.body}" else ()):
            body = {field: pk if value == slot else value for field, value in rule.body.items()}
            yield replace(rule, target=rule.target.replace(slot, pk), body=body)
    if rule.target == "read_knowledge":
        yield from (replace(rule, body={"id": str(pk)}) for pk in own_ids["memory"])
    if rule.target.endswith("/files/rules.md") and rule.method == "GET":
        yield replace(rule, target=rule.target.replace("rules.md", "api.md"))
    if rule.target.endswith("/search?q=herds"):
        # A near spelling must not be corrected to the word.
        yield replace(rule, target=rule.target.replace("herds", "quoka"))
    if rule.target.endswith("/recall"):
        yield replace(rule, body=rule.body | {"prompt": f"Where is login, and what of {BAIT}?"})
    if rule.target.endswith("/export"):
        yield from (replace(rule, target=f"{rule.target}?format={name}") for name in ("markdown", "csv"))


def test_no_route_or_tool_gives_a_second_author_a_word_that_an_agent_wrote(walk, admin, member, project):  # noqa: F811
    token = make_token(member, "agent", project)
    agent = keys.authenticate(f"Bearer {token}", Door.REST)
    own_ids = write_everything(agent, admin, project_scope(admin, "shop"), walk.ids["project"])
    rules = [each for rule in RULES if rule.door in ("rest", "tool") for each in variants(rule, own_ids)]

    def showing(caller):
        replies = ((rule, walk.send(rule, caller)[0]) for rule in rules)
        return [rule for rule, reply in replies if WORD.encode() in reply.getvalue().lower()]

    # The author goes first, so that whatever is cached holds its text, and to show that the walk finds it.
    own = " ".join(rule.target for rule in showing(Caller("author", token=token)))
    for route in ("/briefing", "/recall", "/search", "/receipts/", "/review", "/export", "/drift/texts"):
        assert route in own
    for name in ("project agent key", "service read key"):
        assert not [str(rule) for rule in showing(walk.callers[name])], name
    # A write key's export holds everything, so that moving a project loses nothing.
    shown = showing(walk.callers["organization write key"])
    assert not [str(rule) for rule in shown if "/export" not in rule.target]

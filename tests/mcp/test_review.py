from memory.common.limits import CONTENT_CHARS
from memory.models import Flag
from tests.factories import add_memory, make_token
from tests.mcp.client import Agent


def test_a_flag_marks_the_memory_in_the_next_briefing(admin, project, scope):
    memory, agent = add_memory(admin, scope), Agent(make_token(admin, "agent", project))
    reply = agent.json("flag_memory", id=memory.short_id, reason="Gives 404", correction=None, run="r1")
    assert (reply["flag"]["reason"], reply["flag"]["run"]) == ("Gives 404", "r1")
    briefing = agent.text("get_briefing")
    assert ("disputed" in briefing, "Gives 404" in briefing) == (True, False)
    assert agent.refusal("flag_memory", id="00000000", reason="Wrong").startswith("not_found")


def test_the_longest_flag_is_stored_whole_and_its_result_fits(writer, admin, scope):
    text = "\x1b" * CONTENT_CHARS
    reply = writer.json("flag_memory", id=add_memory(admin, scope).short_id, reason=text, correction=text)
    assert Flag.objects.get(pk=reply["flag"]["id"]).correction == text

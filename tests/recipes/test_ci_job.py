import pytest

from memory.models import Memory, Receipt
from tests.factories import add_memory, make_token
from tests.recipes.page import code_under, run_in


@pytest.fixture
def job(tmp_path, live_server, admin, scope):
    add_memory(admin, scope, content="Staging resets at midnight")
    agent = tmp_path / "your-agent"
    agent.write_text('#!/bin/sh\ncat > given.md\necho "$LEARNED"\n')
    agent.chmod(0o755)

    def job(key, learned=""):
        command = ["sh", "-c", code_under("A CI job")]
        return run_in(tmp_path, command, live_server.url, key, TASK="Test it", JOB_ID="ci-7", LEARNED=learned)

    return job


@pytest.mark.parametrize("learned", [["The cart needs 2 s to load"], []])
def test_the_job_briefs_its_agent_and_stores_what_it_learned(job, tmp_path, member, project, learned):
    done = job(make_token(member, "agent", project), *learned)
    assert done.returncode == 0, done.stderr
    assert "Staging resets at midnight" in (tmp_path / "given.md").read_text()
    assert Receipt.objects.get().run == "ci-7"
    assert [note.content for note in Memory.objects.filter(run="ci-7")] == learned


def test_with_no_briefing_the_agent_does_not_start(job, tmp_path):
    assert job("cok_wrong").returncode == 1
    assert not (tmp_path / "given.md").exists()

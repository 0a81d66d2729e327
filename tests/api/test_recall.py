from tests.api.client import Api
from tests.factories import add_memory, fake_token, make_token


def test_a_read_key_gets_a_briefing_and_then_each_recall_once(admin, scope, project, caplog):
    api = Api(make_token(admin, "read", project))
    add_memory(admin, scope, content="Everywhere")
    scoped = add_memory(admin, scope, content="Use script setup", paths=["*.vue"])
    briefing = api.post("/projects/shop/briefing", {"run": "r", "recall": True, "task": "é" * 4_000}).json()
    assert ("Everywhere" in briefing["text"], "script setup" in briefing["text"]) == (True, False)

    asked = {"run": "r", "prompt": f"{fake_token()} \0 " + "long " * 200_000, "paths": ["./src\\App.vue"]}
    recall = api.post("/projects/shop/recall", asked | {"seen": briefing["seen"]}).json()
    assert (recall["included"], recall["tokens"]) == ([str(scoped.pk)], -(-len(recall["text"]) // 4))
    again = api.post("/projects/shop/recall", asked).json()
    assert (again["text"], again["included"], again["receiptId"]) == ("", [], None)
    assert fake_token() not in caplog.text

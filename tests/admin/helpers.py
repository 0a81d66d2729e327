from django.utils.datastructures import MultiValueDict

from memory.core import settings
from tests.factories import add_many

LIST = "/admin/memory/memory/"


def url(memory, page="change"):
    return f"{LIST}{memory.pk}/{page}/"


def listed(client, **query):
    return [memory.title for memory in client.get(LIST, query).context["cl"].result_list]


def act(client, action, memories, **more):
    data = {"action": action, "_selected_action": [memory.pk for memory in memories], **more}
    return client.post(LIST, data, follow=True)


def agree(client, question):
    """Answers a question about pruning with yes."""
    data = MultiValueDict({"agreed": [question.context["agreed"]]})
    if 'name="every_project"' in question.text:
        data["every_project"] = "yes"
    for name, value in question.context["hidden_fields"]:
        data.appendlist(name, value)
    return client.post(question.request["PATH_INFO"], dict(data.lists()), follow=True)


def said(response):
    return " ".join(str(message) for message in response.context["messages"])


def fill(admin, scope, importance):
    """Leaves no free slot. Returns the oldest memory."""
    settings.configure(admin, scope, max_memories=10)
    return add_many(admin, scope, 10, importance)[-1]


def stored(memory):
    return type(memory).objects.get(pk=memory.pk)

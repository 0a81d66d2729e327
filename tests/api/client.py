"""Calls the API as a program would, and holds every reply against the published schema."""

import functools
import json
import re

import jsonschema
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

FACT = {"category": "infra", "title": "Deploys", "content": "Deploys run from the main branch."}


@functools.cache
def openapi():
    return Client().get("/api/v1/openapi.json").json()


def assert_documented(method, path, reply):
    for template, operations in openapi()["paths"].items():
        pattern = re.sub(r"{\w+}", "[^/]+", template.replace("{path}", ".+"))
        if re.fullmatch(pattern, path) and method.lower() in operations:
            content = operations[method.lower()]["responses"][str(reply.status_code)]["content"]
            media_type = reply["Content-Type"].partition(";")[0]
            schema = {**content[media_type]["schema"], "components": openapi()["components"]}
            body = reply.json() if media_type == "application/json" else reply.text
            jsonschema.Draft202012Validator(schema).validate(body)


class Api:
    def __init__(self, token):
        self.client = Client(enforce_csrf_checks=True, headers={"Authorization": f"Bearer {token}"})

    def call(self, method, path, body=b"", content_type="application/json", **extra):
        data = body if isinstance(body, bytes) else json.dumps(body)
        return self._checked(self.client.generic(method, f"/api/v1{path}", data, content_type, **extra))

    get = functools.partialmethod(call, "GET")
    post = functools.partialmethod(call, "POST")
    put = functools.partialmethod(call, "PUT")
    patch = functools.partialmethod(call, "PATCH")
    delete = functools.partialmethod(call, "DELETE")

    def upload(self, path, *texts, **fields):
        files = [SimpleUploadedFile(f"notes{n}.md", text.encode()) for n, text in enumerate(texts)]
        return self._checked(self.client.post(f"/api/v1{path}", {"file": files, **fields}))

    def add(self, place="/projects/shop", **fields):
        return ok(self.post(f"{place}/memories", FACT | fields), 201)["memory"]

    def _checked(self, reply):
        assert_documented(reply.wsgi_request.method, reply.wsgi_request.path, reply)
        return reply


def ok(reply, status=200):
    assert reply.status_code == status, reply.text
    return reply.json()


def refused(reply, status, code):
    """The refusal's message."""
    assert (reply.status_code, reply.json().get("error")) == (status, code), reply.text
    return reply.json()["message"]

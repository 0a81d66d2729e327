import itertools

import factory
from factory.django import DjangoModelFactory, Password

from accounts import actor, keys
from accounts.models import Membership, Organization, Project, User
from memory.common.limits import HOOK_BUDGET
from memory.core import settings
from memory.core.access import project_scope
from memory.core.briefing.composing import compose
from memory.core.memories import editing
from memory.core.transfer.importing import imports

PASSWORD = "a long test passphrase"


class UserFactory(DjangoModelFactory):
    class Meta:
        model = User

    email = factory.Sequence(lambda n: f"person{n}@example.com")
    password = Password(PASSWORD)


class OrganizationFactory(DjangoModelFactory):
    class Meta:
        model = Organization

    name = factory.Sequence(lambda n: f"Organization {n}")
    short_id = factory.Sequence(lambda n: f"org-{n}")


class ProjectFactory(DjangoModelFactory):
    class Meta:
        model = Project

    organization = factory.SubFactory(OrganizationFactory)
    name = factory.Sequence(lambda n: f"Project {n}")
    short_id = factory.Sequence(lambda n: f"project-{n}")


class MembershipFactory(DjangoModelFactory):
    class Meta:
        model = Membership

    organization = factory.SubFactory(OrganizationFactory)
    user = factory.SubFactory(UserFactory)
    role = "member"


def make_person(organization, role="member"):
    """The actor of a new member."""
    return actor.for_member(MembershipFactory(organization=organization, role=role), actor.Door.WEB)


def make_token(maker, access="write", project=None, name="Test"):
    return keys.create_key(maker, name=name, project=project, access=access)[1]


def make_key_actor(maker, access="write", project=None, name="Test"):
    return keys.authenticate(f"Bearer {make_token(maker, access, project, name)}", actor.Door.REST)


_facts = itertools.count()


def add_memory(actor, scope, **fields):
    """Through the core, as every write goes. Returns the stored memory."""
    number = next(_facts)
    fields = {"title": f"Fact {number}", "content": f"Detail {number}", "category": "project", **fields}
    return editing.create_memory(actor, scope, **fields).memory


def add_many(actor, scope, count, importance="medium", content="Detail"):
    """Quickly, as one import; the scope needs that many free slots. The last one is the oldest."""
    numbers = itertools.islice(_facts, count)
    text = "\n".join(f"# Fact {number}\n{content} {number}" for number in numbers)
    request = imports.ImportRequest([imports.Upload("facts.md", text.encode())], importance=importance)
    return imports.run_import(actor, scope, request).created


def fake_token():
    """Looks like a GitHub token. Built here so that no scanner trips on the source."""
    return "ghp_" + "a1B2c3D4e5F6" * 3


def new_scope(admin, **values):
    """A fresh project, for a test that needs one for each of its examples."""
    project = ProjectFactory(organization=admin.organization)
    return settings.configure(admin, project_scope(admin, project.short_id), **values)


def hook_briefing(actor, scope):
    return compose(actor, scope, budget=HOOK_BUDGET, grow=True, recall=True)

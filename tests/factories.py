import factory
from factory.django import DjangoModelFactory, Password

from accounts import actor, keys
from accounts.models import Membership, Organization, Project, User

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

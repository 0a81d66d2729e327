"""Every kind of caller, and the answer that each should get. Independent of the product's table of rights."""

from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings
from django.test import Client
from django.utils import timezone

from accounts import keys, members
from accounts.models import ApiKey, Membership, Project
from memory.core.access import all_scopes
from tests.factories import ProjectFactory, make_person, make_token

ROLES = ["member", "reviewer", "admin"]
ACCESSES = ["read", "agent", "write", "wide"]

ALLOWED, SIGN_IN = "allowed", "sent to sign in"
# An outsider at an address that names no organization is served their own.
OWN = "served their own"


@dataclass(frozen=True)
class Caller:
    name: str
    session: str = ""
    email: str = "nobody@example.com"
    role: str = ""
    token: str = ""
    # Empty for a key that no longer works.
    access: str = ""
    outsider: bool = False
    other_project: bool = False


def insiders(admin, reviewer, member):
    shop, blog = (Project.objects.get(short_id=short_id) for short_id in ("shop", "blog"))
    callers = [Caller("anonymous"), *map(_person, ROLES, (member, reviewer, admin))]
    for access in ACCESSES[:3]:
        widely = "wide" if access == "write" else access
        service = keys.create_key(admin, name="Service", project=None, access=access, service=True)[1]
        callers += [
            Caller(f"project {access} key", token=make_token(admin, access, shop), access=access),
            Caller(
                f"blog {access} key", token=make_token(admin, access, blog), access=access, other_project=True
            ),
            Caller(f"organization {access} key", token=make_token(admin, access), access=widely),
            Caller(f"service {access} key", token=service, access=widely),
        ]

    revoked, revoked_token = keys.create_key(admin, name="Revoked", project=None, access="write")
    keys.revoke_key(admin, revoked.pk)
    expired, expired_token = keys.create_key(admin, name="Expired", project=None, access="write")
    ApiKey.objects.filter(pk=expired.pk).update(expires_at=timezone.now() - timedelta(seconds=1))
    leaver, demoted = (make_person(admin.organization, "admin") for _ in range(2))
    left_token, demoted_token = make_token(leaver), make_token(demoted, "write", shop)
    members.remove_member(admin, Membership.objects.get(user=leaver.user).pk)
    members.change_role(admin, Membership.objects.get(user=demoted.user).pk, role="member")
    return [
        *callers,
        Caller("revoked key", token=revoked_token),
        Caller("expired key", token=expired_token),
        Caller("key whose maker left", token=left_token),
        Caller("key whose maker is now a member", token=demoted_token, access="write"),
    ]


def outsiders(outsider):
    """They hold every right in another organization, whose project has the same short id."""
    ProjectFactory(organization=outsider.organization, short_id="shop")
    all_scopes(outsider)
    return [
        _person("admin", outsider, outsider=True),
        Caller("outsider's key", token=make_token(outsider), access="wide", outsider=True),
    ]


def _person(role, actor, outsider=False):
    client = Client()
    client.force_login(actor.user)
    session = client.cookies[settings.SESSION_COOKIE_NAME].value
    return Caller("outsider" if outsider else role, session, actor.user.email, role, outsider=outsider)


def expected(rule, caller):
    if rule.who == "anyone":
        return ALLOWED
    if rule.who == "nobody":
        return 404
    return _of_key(rule, caller) if rule.door in ("rest", "tool") else _of_person(rule, caller)


def _of_person(rule, caller):
    if rule.who == "invited":
        return 403 if caller.session else ALLOWED
    if not caller.session:
        return SIGN_IN
    if rule.who == "signed-in":
        return ALLOWED
    if rule.who == "invitee":
        # The invitation is for none of these people.
        return 404
    if rule.who == "own-project":
        # The form offers each person the projects of their own organizations.
        return 400 if caller.outsider else ALLOWED
    if caller.outsider and rule.door == "admin" and rule.method == "POST" and "scope" in rule.body:
        # Their form does not offer the project.
        return 400
    if caller.outsider:
        return 404 if _names_an_object(rule) else OWN
    if rule.who == "maker":
        # Of a key that the member made. Only admins see the keys of others.
        return 404 if caller.role == "reviewer" else ALLOWED
    if rule.who == "admin-form":
        # The form offers this choice to admins alone.
        return ALLOWED if caller.role == "admin" else 400
    return ALLOWED if ROLES.index(caller.role) >= ROLES.index(rule.who) else 403


def _of_key(rule, caller):
    if not caller.access:
        return 401
    in_project = rule.place == "project" or (rule.door == "tool" and rule.place)
    if caller.outsider:
        return 404 if in_project or _names_an_object(rule) else OWN
    if caller.other_project and in_project:
        return 404
    return ALLOWED if ACCESSES.index(caller.access) >= ACCESSES.index(rule.who) else 403


def _names_an_object(rule):
    named = f"{rule.target} {list(rule.body.values())}" if rule.method != "GET" else rule.target
    return "{" in named or "acme" in named

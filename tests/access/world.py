"""An organization with one of everything that an address can name, and a way to try a request on it."""

from contextlib import contextmanager

from django.apps import apps
from django.db import connection, transaction

from accounts import digests, invitations, keys, ownership
from accounts.models import Membership
from accounts.oauth import clients, device_logins
from memory.core.access import organization_scope, project_scope
from memory.core.files import documents, knowledge
from memory.core.findings import reports
from memory.core.memories import editing, notes
from memory.core.review.flags import flag_memory
from memory.core.review.queue import organization_queue, review_queue
from memory.core.snapshot.cache import forget_all
from memory.core.transfer.importing import imports
from memory.models import Receipt
from tests.accounts.oauth_client import CALLBACK, authorization_query
from tests.api.client import Api
from tests.factories import ProjectFactory, UserFactory, add_memory, make_key_actor, make_person, make_token
from tests.review_items import upload_routes

# Stands in the organization's stored text, and in no request.
PRIVATE = "Zebra"


def build(admin, member, project):
    """Returns the ids that fill an address, for the project and for the organization."""
    scope = project_scope(admin, project.short_id)
    blog = ProjectFactory(organization=admin.organization, short_id="blog")
    agent = make_key_actor(admin, "agent", project)
    ids = {"project": _fill(admin, scope), "organization": _fill(admin, organization_scope(admin))}

    for each in (scope, project_scope(admin, blog.short_id)):
        shared = add_memory(admin, each, title="Shared", content=f"{PRIVATE} crossings are striped")
    for path in ("business.md", "api.md", "ui.md"):
        knowledge.write_file(admin, scope, path, content=f"{PRIVATE} in {path}")
    knowledge.delete_file(admin, scope, "ui.md")
    documents.upload_document(admin, scope, "spec.md", f"{PRIVATE} specification".encode())
    upload_routes(admin, scope, "/cart")
    note = notes.remember(agent, scope, content=f"{PRIVATE} is the cache", run="night").memory
    question, accepted, intended = (
        reports.report_finding(agent, scope, title=PRIVATE, detail=detail, rule="No source says this")
        for detail in ("It broke", "It is slow", "It looks odd")
    )
    reports.decide_finding(admin, scope, str(accepted.reading.finding.pk), status="open")
    reports.decide_finding(admin, scope, str(intended.reading.finding.pk), status="dismissed")
    reader = Api(make_token(admin, "read", project))
    for _ in range(2):
        reader.get(f"/projects/{project.pk}/briefing")
    receipt, _ = Receipt.objects.values_list("pk", flat=True)
    invitation, token = invitations.invite(admin, email="invited@example.com", role="member")
    forgetful = UserFactory()
    waiting, approved = (device_logins.start(name="Laptop", project="", address="::1") for _ in range(2))
    device_logins.approve(member, device_logins.find(approved[1]), project=project)
    common = {
        "login_key": make_token(member, "agent", project),
        "authorization": authorization_query(clients.register({"redirect_uris": [CALLBACK]})["client_id"]),
        "user_code": waiting[1],
        "device_code": approved[0],
        "user": forgetful.pk,
        "reset_token": ownership.reset_token(forgetful),
        "digest_token": digests.stop_token(Membership.objects.get(user=admin.user)),
        "project": project.pk,
        "note": note.pk,
        "shared": shared.content_key,
        "finding": question.reading.finding.pk,
        "accepted": accepted.reading.finding.pk,
        "intended": intended.reading.finding.pk,
        "receipt": receipt,
        "invitation": invitation.pk,
        "invitation_token": token,
        "colleague": Membership.objects.get(user=make_person(admin.organization).user).pk,
        "admins_key": agent.key.pk,
        "members_key": keys.create_key(member, name=PRIVATE, project=project)[0].pk,
    }
    # Reading the queue stores the pairs that it finds, which must not pass for the work of a request.
    organization_queue(admin)
    return {place: common | own for place, own in ids.items()}


def _fill(admin, scope):
    """What a project and the organization both have."""
    memory = add_memory(admin, scope, title=PRIVATE, content=f"First draft in the {scope.kind}")
    edit = editing.edit_memory(admin, memory, content=f"{PRIVATE} herds graze in the {scope.kind}")
    archived = add_memory(admin, scope)
    editing.archive(admin, [archived])
    flagged = add_memory(admin, scope)
    flag_memory(admin, scope, flagged.short_id, reason=f"{PRIVATE} disagrees")
    for version in (1, 2):
        knowledge.write_file(admin, scope, "rules.md", content=f"{PRIVATE} rule {version}")
    upload = imports.Upload("facts.md", f"# Imported\nInto the {scope.kind}".encode())
    [item] = review_queue(admin, scope, reason="flagged")
    return {
        "memory": memory.pk,
        "archived": archived.pk,
        "flagged": flagged.pk,
        "batch": edit.batch,
        "import": imports.run_import(admin, scope, imports.ImportRequest([upload])).batch,
        "item": f"{scope.project.short_id if scope.project else ''}:{item.key}",
    }


def stored_rows():
    """Everything that the product stores, but for when a key or an account was last used."""
    rows = set()
    with connection.cursor() as cursor:
        for model in (
            *apps.get_app_config("accounts").get_models(),
            *apps.get_app_config("allauth_idp_oidc").get_models(),
            *apps.get_app_config("memory").get_models(),
        ):
            columns = {field.column for field in model._meta.concrete_fields} - {"last_used_at", "last_login"}
            names = ", ".join(map(connection.ops.quote_name, sorted(columns)))
            cursor.execute(f"SELECT {names} FROM {model._meta.db_table}")
            rows |= {(model.__name__, repr(row)) for row in cursor.fetchall()}
    return rows


@contextmanager
def undone_afterwards():
    """Yields a list that gathers the statements which may have written."""
    writes = []

    def watch(execute, sql, *rest):
        if not sql.startswith(("SELECT", "SAVEPOINT", "RELEASE", "ROLLBACK")):
            writes.append(sql)
        return execute(sql, *rest)

    savepoint = transaction.atomic()
    # As Django marks a test's own transaction, so that the core's durable ones may run inside.
    savepoint._from_testcase = True
    with savepoint, connection.execute_wrapper(watch):
        yield writes
        transaction.set_rollback(True)
    if any("memory_scope" in sql for sql in writes):
        # The next write takes the same version number, which an index would take for no news.
        forget_all()

"""One organization with its projects, people and keys."""

from django.db.models import Exists, OuterRef

from accounts.deletion import delete_organization
from memory.core import settings
from memory.core.access import all_scopes, organization_scope
from memory.models import Flag, KnowledgeFile, Memory
from tests.factories import OrganizationFactory, make_key_actor, make_person

SLOTS = 3


class Team:
    def __init__(self):
        organization = OrganizationFactory()
        self._actors = {role: make_person(organization, role) for role in ("admin", "reviewer", "member")}
        self.admin = self._actors["admin"]
        self._actors["organization key"] = make_key_actor(self.admin, "write")
        self._project_keys = {}
        settings.configure(self.admin, organization_scope(self.admin), max_memories=SLOTS)
        self.add_project("Blog")
        self.add_project("Shop")

    def add_project(self, name):
        scope = settings.create_project(self.admin, name=name, description=f"All about {name}.")
        self._project_keys[scope.pk] = {
            "agent": make_key_actor(self.admin, "agent", scope.project),
            "member's agent": make_key_actor(self._actors["member"], "agent", scope.project),
            "project key": make_key_actor(self.admin, "write", scope.project),
        }
        settings.configure(self.admin, scope, max_memories=SLOTS)
        self.reload()

    def disband(self):
        delete_organization(self.admin, name=self.admin.organization.name)

    def actor(self, who, scope):
        """A project's keys are those of `scope`. In the organization they are the first project's."""
        if who in self._actors:
            return self._actors[who]
        return self._project_keys[(self.projects[0] if scope.is_organization else scope).pk][who]

    def reload(self):
        """Read the scopes as a new request would."""
        organization, *self.projects = all_scopes(self.admin)
        self.scopes = [*self.projects, organization]

    def reach(self, scope):
        return [scope] if scope.is_organization else [self.scopes[-1], scope]

    def files(self):
        found = KnowledgeFile.objects.select_related("scope__project", "scope__organization")
        return list(found.order_by("-updated_at", "pk"))

    def memories(self, **filters):
        """The flagged come first, then the last to be written, so that steps build on each other."""
        flagged = Exists(Flag.objects.filter(memory=OuterRef("pk"), decision=None))
        found = Memory.objects.filter(**filters).select_related("scope__project", "scope__organization")
        return list(
            found.order_by(flagged.desc(), "-updated_at", "-created_at", "scope__project__name", "pk")
        )

from collections.abc import Iterable

from typing_extensions import TypedDict

from accounts.models import Project
from memory.models import Scope
from memory.wire.values import Budget, Id


class ProjectJson(TypedDict):
    id: Id
    shortId: str
    name: str
    url: str | None
    projectType: str


class ProjectDetails(ProjectJson):
    description: str
    maxMemories: int
    holdLearned: bool
    briefingBudget: Budget
    reviewAfterDays: int


class ProjectList(TypedDict):
    projects: list[ProjectJson]


class ProjectReply(TypedDict):
    project: ProjectDetails


def project_json(project: Project) -> ProjectJson:
    return {
        "id": str(project.pk),
        "shortId": project.short_id,
        "name": project.name,
        "url": project.url or None,
        "projectType": project.project_type,
    }


def project_list(projects: Iterable[Project]) -> ProjectList:
    return {"projects": [project_json(project) for project in projects]}


def project_reply(scope: Scope) -> ProjectReply:
    assert scope.project is not None
    return {
        "project": {
            **project_json(scope.project),
            "description": scope.project.description,
            "maxMemories": scope.max_memories,
            "holdLearned": scope.hold_learned,
            "briefingBudget": scope.briefing_budget,
            "reviewAfterDays": scope.review_after_days,
        }
    }

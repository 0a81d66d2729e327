from django.apps import AppConfig
from django.db.models.signals import post_save


class MemoryConfig(AppConfig):
    name = "memory"

    def ready(self) -> None:
        from memory.core import new_scopes

        post_save.connect(new_scopes.for_organization, "accounts.Organization")
        post_save.connect(new_scopes.for_project, "accounts.Project")

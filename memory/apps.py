from django.apps import AppConfig
from django.db.models.signals import post_save


class MemoryConfig(AppConfig):
    name = "memory"

    def ready(self) -> None:
        from accounts.announcing import changed
        from accounts.models import Project
        from accounts.names import naming
        from memory.core import account_events, screening

        changed.connect(account_events.pass_on_flags, Project)
        changed.connect(account_events.record)
        naming.connect(screening.refuse_secret_name)
        post_save.connect(account_events.for_organization, "accounts.Organization")
        post_save.connect(account_events.for_project, "accounts.Project")

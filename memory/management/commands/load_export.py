"""The `load_export` command, which restores an export that is too large to upload."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from accounts.actor import Door, for_person
from accounts.models import User
from memory.client.commands.terminal import one_line
from memory.common.refusals import Refusal
from memory.core.access import organization_scope, project_scope
from memory.core.transfer.export.restoring import restore
from memory.core.transfer.export.unpacking import unpack


class Command(BaseCommand):
    help = "Import a Carryover JSON export of any size, in the name and with the rights of a member."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--email", required=True, help="The member who imports it.")
        parser.add_argument("--org", required=True, help="The organization's short id.")
        parser.add_argument("--project", help="The project's short id. Without it: the organization itself.")
        parser.add_argument("--dry-run", action="store_true", help="Store nothing.")

    def handle(
        self, *, file: Path, email: str, org: str, project: str | None, dry_run: bool, **_: Any
    ) -> None:
        user = User.objects.filter(email__iexact=email, is_active=True).first()
        if user is None:
            raise CommandError("Nobody has that email.")
        try:
            actor = for_person(user, org, Door.SERVER)
            scope = project_scope(actor, project) if project else organization_scope(actor)
            unpacked = unpack(actor, scope, file.name, file.read_bytes(), is_upload=False)
            result = restore(actor, scope, unpacked, dry_run=dry_run)
            if result.obstacle:
                raise result.obstacle
        except OSError as error:
            raise CommandError(f"Cannot read {file} ({error.strerror}).") from None
        except Refusal as refusal:
            raise CommandError(one_line(refusal.message)) from None
        for warning in result.warnings:
            self.stderr.write(f"Warning: {one_line(warning)}")
        counts = {"memories": len(result.created), **(result.also or {})}
        listed = ", ".join(f"{name}: {count:,}" for name, count in counts.items())
        self.stdout.write(f"{'Would import' if dry_run else 'Imported'} {listed}.")
        if result.batch:
            self.stdout.write(f"The import's id is {result.batch}.")

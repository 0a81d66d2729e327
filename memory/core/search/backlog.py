"""Working off the texts that have no vector yet, in a thread of each worker."""

import random
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from django.db import DatabaseError, connection, transaction
from django.db.models import F

from accounts.actor import Actor
from memory.core import index
from memory.core.access import with_inherited
from memory.core.changes import committed, in_chunks
from memory.core.search.meanings import all_meanings
from memory.core.search.model import Model, configured
from memory.models import Scope, StoredVector

if TYPE_CHECKING:
    from memory.embedding.encoder import Encoder

BATCH = 32
# So few are quicker made than waited for.
FEW = 8
_LOOK_SECONDS = 5
_RETRY_SECONDS = 300
# Lets a run of writes gather into one batch.
_PAUSE_SECONDS = 0.05


@dataclass(frozen=True)
class Progress:
    model: Model
    done: int = 0
    total: int = 0

    @property
    def under_way(self) -> bool:
        return not self.model.problem and (self.model.encoder is None or self.done < self.total)


def progress(actor: Actor, scope: Scope) -> Progress | None:
    """Over the texts that a search in `scope` covers. None: no model is configured."""
    scopes = with_inherited(actor, scope)
    model = configured()
    if model is None or model.encoder is None:
        return Progress(model) if model else None
    with index.current(scopes) as indexes:
        pairs = zip(scopes, indexes, strict=True)
        parts = [part for home, found in pairs for part in all_meanings(home, found, model.encoder)]
        return Progress(model, sum(len(p.table.keys) for p in parts), sum(len(p.text_keys) for p in parts))


def embed_the_last_few(scopes: Sequence[Scope], encoder: "Encoder") -> None:
    """So that a search right after a write finds it by meaning. Call it with no index locked."""
    for scope in scopes:
        if (scope.embedded_model, scope.embedded_version) != (encoder.id, scope.version):
            with index.current([scope]) as [found]:
                parts = all_meanings(scope, found, encoder)
                few = [(part, list(part.missing.values())) for part in parts if 0 < len(part.missing) <= FEW]
            for part, texts in few:
                part.embed(texts)


def start() -> None:
    """Call it once in each worker, after the fork."""
    if model := configured():
        threading.Thread(target=_run, args=[model], name="embedding", daemon=True).start()


def _run(model: Model) -> None:
    model.load()
    while model.encoder is None:
        time.sleep(_RETRY_SECONDS)
        model.load()
    while True:
        committed.clear()
        try:
            if work(model.encoder):
                committed.set()
            model.problem = ""
        except DatabaseError:
            # Requests report the outage. This only has to outlast it.
            connection.close()
        except Exception as error:
            model.fail(error)
            time.sleep(_RETRY_SECONDS)
        committed.wait(_LOOK_SECONDS)
        time.sleep(_PAUSE_SECONDS)


def work(encoder: "Encoder") -> bool:
    """One batch for each scope that is behind, so that a large one starves no other. False: none was."""
    behind = Scope.objects.exclude(embedded_model=encoder.id, embedded_version=F("version"))
    # No more than the worker keeps, or each round would push out the indexes of the one before.
    scopes = list(behind.order_by("pk")[: index.SCOPES_A_WORKER // 2])
    for scope in scopes:
        _step(scope, encoder)
    return bool(scopes)


def _step(scope: Scope, encoder: "Encoder") -> None:
    with index.current([scope]) as [found]:
        parts = all_meanings(scope, found, encoder)
        version = found.version or 0
        waiting = next((part for part in parts if part.missing), parts[0])
        # At random, so that workers seldom do the same work.
        texts = random.sample(list(waiting.missing.values()), min(BATCH, len(waiting.missing)))
        used = set() if texts else {text_key for part in parts for text_key in part.text_keys.values()}
    if texts:
        waiting.embed(texts)
        return
    with transaction.atomic():
        # Only if nothing has been written since: a newer text's vector would look unused.
        if Scope.objects.filter(pk=scope.pk, version=version).update(
            embedded_model=encoder.id, embedded_version=version
        ):
            _drop_unused(scope, encoder, used)


def _drop_unused(scope: Scope, encoder: "Encoder", used: set[str]) -> None:
    """Those of other models stay, in case the operator goes back."""
    stored = StoredVector.objects.filter(scope=scope, model=encoder.id)
    if stored.count() > len(used):
        unused = [pk for pk, text_key in stored.values_list("pk", "text_key") if text_key not in used]
        for ids in in_chunks(unused):
            StoredVector.objects.filter(pk__in=ids).delete()

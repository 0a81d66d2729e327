"""Working off the texts that have no vector yet, in a thread of each worker."""

import logging
import random
import threading
import time
from dataclasses import dataclass
from typing import TYPE_CHECKING

from django.db import DatabaseError, connection, transaction
from django.db.models import F

from accounts.actor import Actor
from memory.core import index
from memory.core.access import with_inherited
from memory.core.changes import committed, in_chunks
from memory.core.index import ScopeIndex
from memory.core.semantic.meanings import Meanings, meanings_of
from memory.core.semantic.model import Model, configured
from memory.models import Scope, StoredVector

if TYPE_CHECKING:
    from memory.embedding.encoder import Encoder

logger = logging.getLogger(__name__)

BATCH = 32
_LOOK_SECONDS = 5
_RETRY_SECONDS = 300
# Lets a run of writes gather into one batch.
_PAUSE_SECONDS = 0.05


@dataclass(frozen=True)
class Progress:
    model: Model
    done: int = 0
    total: int = 0


def progress(actor: Actor, scope: Scope) -> Progress | None:
    """Over the texts that a search in `scope` covers. None: no model is configured."""
    scopes = with_inherited(actor, scope)
    model = configured()
    if model is None or model.encoder is None:
        return Progress(model) if model else None
    with index.current(scopes) as indexes:
        parts = [part for pair in zip(scopes, indexes, strict=True) for part in _parts(*pair, model.encoder)]
        return Progress(model, sum(len(p.table.keys) for p in parts), sum(len(p.text_keys) for p in parts))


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
        except DatabaseError:
            # Requests report the outage. This only has to outlast it.
            connection.close()
        except Exception:
            logger.exception("Embedding failed, and will be tried again. Keyword search goes on.")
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
        parts = _parts(scope, found, encoder)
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


def _parts(scope: Scope, found: ScopeIndex, encoder: "Encoder") -> list[Meanings]:
    indexes = (found.entries.memory_words, found.entries.note_words, found.files.words())
    return [meanings_of(scope, words, encoder) for words in indexes]


def _drop_unused(scope: Scope, encoder: "Encoder", used: set[str]) -> None:
    """Those of other models stay, in case the operator goes back."""
    stored = StoredVector.objects.filter(scope=scope, model=encoder.id)
    if stored.count() > len(used):
        unused = [pk for pk, text_key in stored.values_list("pk", "text_key") if text_key not in used]
        for ids in in_chunks(unused):
            StoredVector.objects.filter(pk__in=ids).delete()

"""Computing the vectors of texts that have none yet, in a background thread of each worker."""

import random
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

from django.db import DatabaseError, connection, transaction
from django.db.models import F

from accounts.actor import Actor
from memory.core.access import with_inherited
from memory.core.changes import committed, in_chunks
from memory.core.search.meaning.index import Meaning, Text, vectors_of
from memory.core.search.meaning.model import Model, configured
from memory.models import Scope, StoredVector

if TYPE_CHECKING:
    from memory.core.search.meaning.encoder import Encoder

BATCH = 32
# If at most this many vectors are missing, a search computes them itself.
FEW = 8
# Kept small, because a round over more scopes could evict the indexes that the next round needs.
_SCOPES_A_ROUND = 32
_LOOK_SECONDS = 5
_RETRY_SECONDS = 300
# This pause lets a burst of writes be handled as one batch.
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
    """How many of the texts that `scope` searches have vectors, or None if no model is configured."""
    scopes = with_inherited(actor, scope)
    model = configured()
    if model is None or model.encoder is None:
        return Progress(model) if model else None
    found = [vectors_of(home, model.encoder) for home in scopes]
    total = sum(vectors.total for vectors in found)
    return Progress(model, total - sum(len(texts) for vectors in found for texts in vectors.missing), total)


def meaning_of(query: str, scopes: Sequence[Scope]) -> Meaning | None:
    """The query's vector. A few missing vectors are computed first, so that new texts are found at once."""
    model = configured()
    if not (model and model.encoder and any(map(str.isalnum, query))):
        return None
    try:
        # If the vectors cannot be stored right now, those texts are still matched by their words.
        with suppress(DatabaseError):
            for scope in scopes:
                if (scope.embedded_model, scope.embedded_version) != (model.encoder.id, scope.version):
                    for texts in vectors_of(scope, model.encoder).missing:
                        if 0 < len(texts) <= FEW:
                            _embed(scope, model.encoder, texts)
        return Meaning(model.encoder, model.encoder.of_query(query))
    except Exception as error:
        model.fail(error)
        return None


def _embed(scope: Scope, encoder: "Encoder", texts: Sequence[Text]) -> None:
    vectors = [
        StoredVector(
            scope_id=scope.pk,
            model=encoder.id,
            text_key=text.text_key,
            subject_id=text.subject_id,
            data=encoder.of_text(text.title, text.text),
        )
        for text in texts
    ]
    with transaction.atomic():
        # Clearing `embedded_model` makes `work` revisit the scope, and delete vectors of texts erased since.
        # The row lock also makes a scope's vectors commit in the order of their ids, which the index needs.
        if Scope.objects.filter(pk=scope.pk).update(embedded_model=""):
            StoredVector.objects.bulk_create(vectors, ignore_conflicts=True)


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
            # Requests already report a database outage, so just reconnect in the next round.
            connection.close()
        except Exception as error:
            model.fail(error)
            time.sleep(_RETRY_SECONDS)
        committed.wait(_LOOK_SECONDS)
        time.sleep(_PAUSE_SECONDS)


def work(encoder: "Encoder") -> bool:
    """Do one batch for each scope that is behind, so none is starved. Return whether any was behind."""
    behind = Scope.objects.exclude(embedded_model=encoder.id, embedded_version=F("version"))
    scopes = list(behind.order_by("pk")[:_SCOPES_A_ROUND])
    for scope in scopes:
        _step(scope, encoder)
    return bool(scopes)


def _step(scope: Scope, encoder: "Encoder") -> None:
    version, _, missing, used = vectors_of(scope, encoder, in_use=True)
    if waiting := next(filter(None, missing), None):
        # Pick texts at random, so that two workers seldom compute the same vectors.
        _embed(scope, encoder, random.sample(waiting, min(BATCH, len(waiting))))
        return
    with transaction.atomic():
        # Clean up only if nothing has been written since, or a newer text's vector would look unused.
        if Scope.objects.filter(pk=scope.pk, version=version).update(
            embedded_model=encoder.id, embedded_version=version
        ):
            _drop_unused(scope, encoder, used)


def _drop_unused(scope: Scope, encoder: "Encoder", used: set[str]) -> None:
    """Vectors from other models are kept, in case the operator switches back to one of them."""
    stored = StoredVector.objects.filter(scope=scope, model=encoder.id)
    if stored.count() > len(used):
        unused = [pk for pk, text_key in stored.values_list("pk", "text_key") if text_key not in used]
        for ids in in_chunks(unused):
            StoredVector.objects.filter(pk__in=ids).delete()

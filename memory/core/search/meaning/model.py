"""This worker's embedding model. Only the background thread loads it, so no request waits for that."""

import logging
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from django.conf import settings

if TYPE_CHECKING:
    from memory.core.search.meaning.encoder import Encoder

logger = logging.getLogger(__name__)


@dataclass
class Model:
    """The state of the model. If it has neither `encoder` nor `problem`, it is still loading."""

    name: str
    encoder: "Encoder | None" = None
    problem: str = ""

    def load(self) -> None:
        try:
            from memory.core.search.meaning.encoder import Encoder

            self.encoder, self.problem = Encoder(self.name), ""
        # The hub, the tokenizer and the runtime raise errors that have no narrower base class in common.
        except Exception as error:
            self.fail(error)

    def fail(self, error: Exception) -> None:
        """Keep the cause for the settings page, and log it once."""
        if not self.problem:
            logger.warning(
                "The embedding model %s does not work; keyword search goes on. %s", self.name, _cause(error)
            )
        self.problem = _cause(error)


def _cause(error: Exception) -> str:
    if isinstance(error, ModuleNotFoundError):
        return f"{error.name} is not installed. Install Carryover with its `semantic` extra."
    return " ".join(str(error).split())[:300] or type(error).__name__


_named = cache(Model)


def configured() -> Model | None:
    return _named(settings.EMBEDDING_MODEL) if settings.EMBEDDING_MODEL else None

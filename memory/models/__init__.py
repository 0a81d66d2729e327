"""The database's tables, with fields and constraints only. Only `memory.core` writes to them."""

from memory.models.event import Action, Event
from memory.models.file import CodeMap, FileRevision, KnowledgeFile
from memory.models.finding import Finding
from memory.models.memory import Confirmation, Fact, Memory, Mirror, Revision, StoredVector
from memory.models.receipt import LastSent, Receipt, References, Run, SharedReferences
from memory.models.review import Decision, Flag, LostName, Pair
from memory.models.scope import AllowedSecret, Scope
from memory.models.usage import DailySent, DailyUse, SentHistory

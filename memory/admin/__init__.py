"""The Django admin as a curation tool: one organization at a time, and every write through the core."""

from memory.admin.memories import MemoryAdmin
from memory.admin.site import CurationSite
from memory.models import Memory

curation = CurationSite()
curation.register(Memory, MemoryAdmin)

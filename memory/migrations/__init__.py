"""Released migrations are never edited, so the module that 0016 imports also goes by its former name."""

import sys

from memory.common import text

sys.modules["memory.rules.text"] = text

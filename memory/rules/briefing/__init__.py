"""The text an agent reads before a run: `pack` decides what fits a budget, and `render` writes it."""

from memory.rules.briefing.material import Document, DocumentKind, Entry, Excerpt, Mark, Material, Plan
from memory.rules.briefing.packing import budget_needed, pack
from memory.rules.briefing.ranking import ranked
from memory.rules.briefing.rendering import render, spending

__all__ = [
    "Document",
    "DocumentKind",
    "Entry",
    "Excerpt",
    "Mark",
    "Material",
    "Plan",
    "budget_needed",
    "pack",
    "ranked",
    "render",
    "spending",
]

"""The text an agent reads before a run: `pack` decides what fits a budget, and `render` writes it."""

from memory.rules.briefing.material import (
    Correction,
    Document,
    DocumentKind,
    Elsewhere,
    Entry,
    Excerpt,
    Mark,
    Marks,
    Material,
    Plan,
)
from memory.rules.briefing.packing import budget_for_essentials, crowded_out, pack
from memory.rules.briefing.ranking import ranked
from memory.rules.briefing.rendering import render, spending

__all__ = [
    "Correction",
    "Document",
    "DocumentKind",
    "Elsewhere",
    "Entry",
    "Excerpt",
    "Mark",
    "Marks",
    "Material",
    "Plan",
    "budget_for_essentials",
    "crowded_out",
    "pack",
    "ranked",
    "render",
    "spending",
]

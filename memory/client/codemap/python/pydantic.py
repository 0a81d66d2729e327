"""Pydantic and SQLModel models. A mixin, or a base with no fields, is not listed."""

from memory.client.codemap.checkout import Checkout
from memory.client.codemap.python.program import program_of
from memory.client.codemap.python.scopes import part
from memory.client.codemap.shapes import Collector, Model

_BASES = {"BaseModel", "GenericModel", "RootModel", "SQLModel"}


def read(checkout: Checkout, found: Collector) -> None:
    program = program_of(checkout, found)
    for cls in program.modules.classes:
        if cls.name.endswith("Mixin") or _BASES.isdisjoint(
            program.library_names(cls, "pydantic.", "sqlmodel.")
        ):
            continue
        fields = [
            name
            for base in reversed(program.local_lineage(cls))
            for name, at in base.assignments.items()
            if at.child("type") and "ClassVar" not in part(at.node, "type")
            if not name.startswith("_") and name != "model_config"
        ]
        if fields:
            found.add(Model(cls.name, fields, *cls.place))

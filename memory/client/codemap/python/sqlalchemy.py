"""SQLAlchemy's mapped classes and tables; with neither, the tables that the migrations leave."""

from collections.abc import Iterator

from memory.client.codemap.checkout import Checkout
from memory.client.codemap.python.alembic import column_names, is_migration, migrated_tables
from memory.client.codemap.python.program import Program, program_of
from memory.client.codemap.python.scopes import Scope, last_name, part
from memory.client.codemap.python.values import Call, External, Member, argument, positional
from memory.client.codemap.shapes import Collector, Model

_COLUMNS = ("Column", "mapped_column", "relationship", "deferred", "column_property")
_DECLARATIVE = ("DeclarativeBase", "DeclarativeBaseNoMeta")


def read(checkout: Checkout, found: Collector) -> None:
    program = program_of(checkout, found)
    models = [*_classes(program), *_tables(program)]
    if not models and not any(program.library_names(cls, "sqlmodel.") for cls in program.modules.classes):
        models = migrated_tables(program)
    for model in models:
        found.add(model)


def _classes(program: Program) -> Iterator[Model]:
    for cls in program.modules.classes:
        abstract = cls.assignments.get("__abstract__")
        if (abstract and part(abstract.node, "right") == "True") or program.library_names(cls, "sqlmodel."):
            continue
        if is_migration(program, cls.file):
            continue
        fields = [name for base in reversed(program.local_lineage(cls)) for name in _fields(program, base)]
        named = isinstance(program.lookup(cls, "__tablename__"), str)
        if fields and (named or _is_mapped(program, cls)):
            yield Model(cls.name, fields, *cls.place)


def _is_mapped(program: Program, cls: Scope) -> bool:
    # A direct heir of DeclarativeBase is the project's base, and no table.
    if any(name in part(cls.node, "superclasses") for name in _DECLARATIVE):
        return False
    for base in program.lineage(cls)[1:]:
        match base:
            case Member(name="Model"):
                return True
            case External() | Call() if any(
                "declarative" in name.lower() for name in program.library_names(base)
            ):
                return True
            case Scope() if any(last_name(item.node) == "as_declarative" for item in base.decorators):
                return True
    return False


def _fields(program: Program, cls: Scope) -> Iterator[str]:
    for name, bindings in cls.bindings.items():
        at = bindings[-1].at
        if name.startswith("__"):
            continue
        if at.node.type == "function_definition":
            if any(last_name(item.node) == "declared_attr" for item in cls.inner(at.node).decorators):
                yield name
        elif at.node.type == "assignment":
            value = program.value(at)
            made_by = (
                [last_name(value.node), *program.library_names(value)] if isinstance(value, Call) else []
            )
            if "Mapped[" in part(at.node, "type") or any(maker in _COLUMNS for maker in made_by):
                yield name


def _tables(program: Program) -> Iterator[Model]:
    for call in program.calls("Table"):
        name = program.string(argument(call, "name", 0))
        columns = column_names(program, positional(call)[2:])
        if name and columns and not is_migration(program, call.scope.file):
            yield Model(name, columns, *call.place)

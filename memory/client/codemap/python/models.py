"""Reads the models of Django, Pydantic, SQLModel and SQLAlchemy, with the fields that they inherit."""

from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from memory.client.codemap.python.program import Program
from memory.client.codemap.python.scopes import Call, Expr, External, Member, Scope, field_text, strings

_FIELD_ENDINGS = ("Field", "ForeignKey", "ParentalKey")
_PERMISSIONS = ["is_superuser", "groups", "user_permissions"]
_BASE_USER = ["password", "last_login"]
_USER = ["username", "first_name", "last_name", "email", "is_staff", "is_active", "date_joined"]
_DJANGO_BASES = {
    "Model": [],
    "AbstractBaseUser": _BASE_USER,
    "PermissionsMixin": _PERMISSIONS,
    **dict.fromkeys(("AbstractUser", "User"), _BASE_USER + _PERMISSIONS + _USER),
}


def read_django(program: Program) -> None:
    for cls in program.modules.classes:
        bases = [name for name in program.library_names(cls, "django.") if name in _DJANGO_BASES]
        ancestry = program.local_ancestry(cls)
        declared = {name: at for base in reversed(ancestry) for name, at in base.assignments.items()}
        if not (bases or program.library_names(cls)) or _is_abstract(program, cls):
            continue
        fields = {name: program.value(at) for name, at in declared.items() if _is_django_field(program, at)}
        # A class whose base is in some other library counts as a model if it has Django's fields. Django's
        # own bases are excluded, because expressions and the like also hold fields.
        has_fields = any(program.library_names(call, "django.db.models.") for call in fields.values())
        if bases or (has_fields and not program.library_names(cls, "django.", "rest_framework.")):
            inherited = [name for base in bases for name in _DJANGO_BASES[base]]
            program.map.add_model(cls.name, [*inherited, *fields], *cls.location)


def _is_django_field(program: Program, assignment: Expr) -> bool:
    return any(name.endswith(_FIELD_ENDINGS) for name in _callee_names(program, assignment))


def _callee_names(program: Program, assignment: Expr) -> list[str]:
    """For `a = Column()`, the name `Column` and the names of the library classes that it stands for."""
    value = program.value(assignment)
    return [value.at.last_name, *program.library_names(value)] if isinstance(value, Call) else []


def _is_abstract(program: Program, cls: Scope) -> bool:
    meta = program.lookup(cls, "Meta")
    option = meta.assignments.get("abstract") if isinstance(meta, Scope) else None
    return option is not None and option.child_text("right") == "True"


_PYDANTIC_BASES = {"BaseModel", "GenericModel", "RootModel", "SQLModel"}


def read_pydantic(program: Program) -> None:
    """Reads Pydantic and SQLModel classes, except mixins and classes with no fields."""
    for cls in program.modules.classes:
        bases = program.library_names(cls, "pydantic.", "sqlmodel.")
        if cls.name.endswith("Mixin") or _PYDANTIC_BASES.isdisjoint(bases):
            continue
        fields = [
            name
            for base in reversed(program.local_ancestry(cls))
            for name, at in base.assignments.items()
            if at.child("type") and "ClassVar" not in at.child_text("type")
            if not name.startswith("_") and name != "model_config"
        ]
        if fields:
            program.map.add_model(cls.name, fields, *cls.location)


_COLUMNS = {"Column", "mapped_column", "relationship", "deferred", "column_property"}
_DECLARATIVE = ("DeclarativeBase", "DeclarativeBaseNoMeta")


class _Table(NamedTuple):
    name: str
    fields: list[str]
    file: str
    line: int


def read_sqlalchemy(program: Program) -> None:
    """Reads mapped classes and `Table` calls. If there are none, uses the tables that Alembic creates."""
    models = [*_classes(program), *_tables(program)]
    if not models and not any(program.library_names(cls, "sqlmodel.") for cls in program.modules.classes):
        models = _migrated_tables(program)
    for model in models:
        program.map.add_model(*model)


def _classes(program: Program) -> Iterator[_Table]:
    for cls in program.modules.classes:
        abstract = cls.assignments.get("__abstract__")
        is_abstract = abstract and abstract.child_text("right") == "True"
        if is_abstract or program.library_names(cls, "sqlmodel.") or _is_migration(program, cls.file):
            continue
        fields = [name for base in reversed(program.local_ancestry(cls)) for name in _fields(program, base)]
        named = isinstance(program.lookup(cls, "__tablename__"), str)
        if fields and (named or _is_mapped(program, cls)):
            yield _Table(cls.name, fields, *cls.location)


def _is_mapped(program: Program, cls: Scope) -> bool:
    # A direct subclass of DeclarativeBase is the project's own base class, not a table.
    if any(name in field_text(cls.node, "superclasses") for name in _DECLARATIVE):
        return False
    for base in program.ancestry(cls)[1:]:
        match base:
            case Member(name="Model"):
                return True
            case External() | Call() if any(
                "declarative" in name.lower() for name in program.library_names(base)
            ):
                return True
            case Scope() if any(item.last_name == "as_declarative" for item in base.decorators):
                return True
    return False


def _fields(program: Program, cls: Scope) -> Iterator[str]:
    for name, bindings in cls.bindings.items():
        at = bindings[-1].at
        if name.startswith("__"):
            continue
        if at.node.type == "function_definition":
            if any(item.last_name == "declared_attr" for item in cls.inner(at.node).decorators):
                yield name
        elif at.node.type == "assignment":
            is_column = _COLUMNS.intersection(_callee_names(program, at))
            if is_column or "Mapped[" in at.child_text("type"):
                yield name


def _tables(program: Program) -> Iterator[_Table]:
    for call in program.calls("Table"):
        name = program.string(call.argument("name", 0))
        columns = _column_names(program, call.positional[2:])
        if name and columns and not _is_migration(program, call.scope.file):
            yield _Table(name, columns, *call.location)


_OPERATIONS = ("create_table", "drop_table", "rename_table", "add_column", "drop_column", "alter_column")


def _is_migration(program: Program, file: str) -> bool:
    return "down_revision" in program.modules.scopes[file].bindings


def _column_names(program: Program, arguments: list[Expr]) -> list[str]:
    columns = [item for item in program.elements(arguments) if isinstance(item, Call)]
    names = [program.string(item.argument("name", 0)) for item in columns if item.at.last_name == "Column"]
    return [name for name in names if name]


def _migrated_tables(program: Program) -> list[_Table]:
    """Replays Alembic's upgrades in order, to find the tables and columns that exist at the end."""
    order = _migration_order(program)
    calls = [
        call
        for call in program.calls(*_OPERATIONS)
        if call.scope.file in order and "downgrade" not in call.scope.name
        if program.receiver(call) == External("alembic.op")
    ]
    tables: dict[str, _Table] = {}
    for call in sorted(calls, key=lambda call: (order[call.scope.file], call.node.start_byte)):
        operation, rest = call.last_name, call.positional[1:]
        name, subject = program.string(call.argument("table_name", 0)), program.string(call.argument("", 1))
        if name and operation == "create_table":
            tables[name] = _Table(name, _column_names(program, rest), *call.location)
        elif name not in tables:
            continue
        elif operation == "drop_table":
            del tables[name]
        elif operation == "rename_table" and subject:
            tables[subject] = tables.pop(name)._replace(name=subject)
        elif operation == "add_column":
            tables[name].fields.extend(_column_names(program, rest))
        elif subject in (fields := tables[name].fields):
            if operation == "drop_column":
                fields.remove(subject)
            else:
                fields[fields.index(subject)] = program.string(call.argument("new_column_name")) or subject
    return list(tables.values())


def _migration_order(program: Program) -> dict[str, int]:
    scopes = [scope for scope in program.modules.scopes.values() if _is_migration(program, scope.file)]
    files = {
        revision: scope.file for scope in scopes for revision in strings(program.lookup(scope, "revision"))
    }
    earlier = {
        scope.file: [files[name] for name in strings(program.lookup(scope, "down_revision")) if name in files]
        for scope in scopes
    }
    try:
        return {file: index for index, file in enumerate(TopologicalSorter(earlier).static_order())}
    except CycleError:
        return {}

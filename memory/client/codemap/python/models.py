"""Reads the models of Django, Pydantic, SQLModel and SQLAlchemy, with the fields that they inherit."""

from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter

from memory.client.codemap.builder import Model
from memory.client.codemap.python.tracer import PythonTracer
from memory.client.codemap.python.values import Class, is_decorated, library_names, local_ancestry
from memory.client.codemap.syntax import field_text
from memory.client.codemap.values import Call, External, Function, Item, Scope, strings

_FIELD_ENDINGS = ("Field", "ForeignKey", "ParentalKey")
_PERMISSIONS = ["is_superuser", "groups", "user_permissions"]
_BASE_USER = ["password", "last_login"]
_USER = ["username", "first_name", "last_name", "email", "is_staff", "is_active", "date_joined"]
# Django's base classes for models, with the fields that each one brings.
_DJANGO_BASES = {
    "Model": [],
    "AbstractBaseUser": _BASE_USER,
    "PermissionsMixin": _PERMISSIONS,
    **dict.fromkeys(("AbstractUser", "User"), _BASE_USER + _PERMISSIONS + _USER),
}
_PYDANTIC_BASES = {"BaseModel", "GenericModel", "RootModel", "SQLModel"}
_COLUMNS = {"Column", "mapped_column", "relationship", "deferred", "column_property"}


def read(tracer: PythonTracer) -> None:
    migrations = {scope.file: scope for scope in tracer.modules_setting("down_revision")}
    classes = list(tracer.classes)
    tables = [*filter(None, map(_sqlalchemy_model, classes)), *_sqlalchemy_tables(tracer)]
    tables = [table for table in tables if table.at[0] not in migrations]
    # A project that has no models of its own may still define its tables in Alembic's migrations.
    if not tables and not any(library_names(cls, "sqlmodel.") for cls in classes):
        tables = _migrated_tables(tracer, list(migrations.values()))
    for model in filter(None, [*tables, *map(_django_model, classes), *map(_pydantic_model, classes)]):
        tracer.checkout.map.add_model(*model)


def _django_model(cls: Class) -> Model | None:
    meta = cls.members.get("Meta")
    if isinstance(meta, Class) and meta.members.get("abstract") is True:
        return None
    bases = [name for name in library_names(cls, "django.") if name in _DJANGO_BASES]
    fields = {
        name: item.value
        for name, item in cls.all_assignments.items()
        if any(callee.endswith(_FIELD_ENDINGS) for callee in _callee_names(item))
    }
    # A class whose base is in some other library counts as a model if it has Django's fields. Django's own
    # bases are excluded, because expressions and the like also hold fields.
    has_other_base = library_names(cls) and not library_names(cls, "django.", "rest_framework.")
    has_django_field = any(library_names(each, "django.db.models.") for each in fields.values())
    if not (bases or (has_other_base and has_django_field)):
        return None
    inherited = [name for base in bases for name in _DJANGO_BASES[base]]
    return Model(cls.name, [*inherited, *fields], cls.location)


def _callee_names(assignment: Item) -> list[str]:
    """For `a = Column()`, the name `Column` and the names of the library classes that it stands for."""
    value = assignment.value
    return [value.name, *library_names(value)] if isinstance(value, Call) else []


def _pydantic_model(cls: Class) -> Model | None:
    """Reads a Pydantic or SQLModel class, unless it is a mixin or has no fields."""
    if cls.name.endswith("Mixin") or _PYDANTIC_BASES.isdisjoint(library_names(cls, "pydantic.", "sqlmodel.")):
        return None
    fields = [
        name
        for name, item in cls.all_assignments.items()
        if (annotation := field_text(item.node, "type")) and "ClassVar" not in annotation
        if not name.startswith("_") and name != "model_config"
    ]
    return Model(cls.name, fields, cls.location) if fields else None


def _sqlalchemy_model(cls: Class) -> Model | None:
    if cls.members.get("__abstract__") is True or library_names(cls, "sqlmodel."):
        return None
    if not (isinstance(cls.members.get("__tablename__"), str) or _has_declarative_base(cls)):
        return None
    fields = [name for base in reversed(local_ancestry(cls)) for name in _mapped_attributes(base)]
    return Model(cls.name, fields, cls.location) if fields else None


def _has_declarative_base(cls: Class) -> bool:
    # A direct subclass of DeclarativeBase is the project's own base class, not a table.
    if "DeclarativeBase" in field_text(cls.node, "superclasses"):
        return False
    for base in cls.ancestors:
        match base:
            case External(name="Model", owner=Call()):
                return True
            case External() if any("declarative" in name.lower() for name in library_names(base)):
                return True
            case Class() if is_decorated(base, "as_declarative"):
                return True
    return False


def _mapped_attributes(cls: Class) -> Iterator[str]:
    for name, value in cls.members.items():
        if item := cls.assignments.get(name):
            is_column = not _COLUMNS.isdisjoint(_callee_names(item))
            is_mapped = is_column or "Mapped[" in field_text(item.node, "type")
        else:
            is_mapped = isinstance(value, Function) and is_decorated(value, "declared_attr")
        if is_mapped and not name.startswith("__"):
            yield name


def _sqlalchemy_tables(tracer: PythonTracer) -> Iterator[Model]:
    for call in tracer.calls_named("Table"):
        if (name := call.string(0, "name")) and (columns := _column_names(call)):
            yield Model(name, columns, call.location)


def _column_names(call: Call) -> list[str]:
    """The names of the columns among a call's arguments."""
    calls = [item.value for item in call.arguments if isinstance(item.value, Call)]
    return [name for each in calls if each.name == "Column" and (name := each.string(0, "name"))]


def _migrated_tables(tracer: PythonTracer, migrations: list[Scope]) -> list[Model]:
    """Replays Alembic's upgrades in order, to find the tables and columns that exist at the end."""
    first_call = len(tracer.calls)
    for migration in _in_order(migrations):
        for name, value in list(migration.names.items()):
            if name.startswith("upgrade") and isinstance(value, Function):
                tracer.result_of(value)
    tables: dict[str, Model] = {}
    for call in tracer.calls[first_call:]:
        operation = call.path.removeprefix("alembic.op.")
        table, subject = call.string(0, "table_name"), call.string(1)
        if table and operation == "create_table()":
            tables[table] = Model(table, _column_names(call), call.location)
        elif table not in tables:
            continue
        elif operation == "drop_table()":
            del tables[table]
        elif operation == "rename_table()" and subject:
            tables[subject] = tables.pop(table)._replace(name=subject)
        elif operation == "add_column()":
            tables[table].fields.extend(_column_names(call))
        elif operation == "drop_column()" and subject in (fields := tables[table].fields):
            fields.remove(subject)
        elif operation == "alter_column()" and subject in (fields := tables[table].fields):
            fields[fields.index(subject)] = call.string(None, "new_column_name") or subject
    return list(tables.values())


def _in_order(migrations: list[Scope]) -> list[Scope]:
    by_revision = {name: each for each in migrations for name in strings(each.names.get("revision"))}
    earlier = {
        each: [by_revision[name] for name in strings(each.names["down_revision"]) if name in by_revision]
        for each in migrations
    }
    try:
        return list(TopologicalSorter(earlier).static_order())
    except CycleError:
        return []

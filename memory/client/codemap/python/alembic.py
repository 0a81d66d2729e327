"""Replays Alembic's upgrades on the names of tables and columns."""

from dataclasses import replace
from graphlib import CycleError, TopologicalSorter

from memory.client.codemap.python.program import Program
from memory.client.codemap.python.scopes import Expr, last_name
from memory.client.codemap.python.values import Call, External, argument, positional, strings
from memory.client.codemap.shapes import Model

_OPERATIONS = ("create_table", "drop_table", "rename_table", "add_column", "drop_column", "alter_column")


def is_migration(program: Program, file: str) -> bool:
    return "down_revision" in program.modules.scopes[file].bindings


def column_names(program: Program, arguments: list[Expr]) -> list[str]:
    columns = [item for item in program.elements(arguments) if isinstance(item, Call)]
    names = [program.string(item.argument("name", 0)) for item in columns if last_name(item.node) == "Column"]
    return [name for name in names if name]


def migrated_tables(program: Program) -> list[Model]:
    order = _order(program)
    calls = [
        call
        for call in program.calls(*_OPERATIONS)
        if call.scope.file in order and "downgrade" not in call.scope.name
        if program.receiver(call) == External("alembic.op")
    ]
    tables: dict[str, Model] = {}
    for call in sorted(calls, key=lambda call: (order[call.scope.file], call.node.start_byte)):
        operation, rest = last_name(call.node), positional(call)[1:]
        name, subject = program.string(argument(call, "table_name", 0)), program.string(argument(call, "", 1))
        if name and operation == "create_table":
            tables[name] = Model(name, column_names(program, rest), *call.place)
        elif name not in tables:
            continue
        elif operation == "drop_table":
            del tables[name]
        elif operation == "rename_table" and subject:
            tables[subject] = replace(tables.pop(name), name=subject)
        elif operation == "add_column":
            tables[name].fields.extend(column_names(program, rest))
        elif subject in (fields := tables[name].fields):
            if operation == "drop_column":
                fields.remove(subject)
            else:
                fields[fields.index(subject)] = program.string(argument(call, "new_column_name")) or subject
    return list(tables.values())


def _order(program: Program) -> dict[str, int]:
    scopes = [scope for scope in program.modules.scopes.values() if is_migration(program, scope.file)]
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

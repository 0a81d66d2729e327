"""Django's models, with the fields that they inherit."""

from memory.client.codemap.checkout import Checkout
from memory.client.codemap.python.program import Program, program_of
from memory.client.codemap.python.scopes import Expr, Scope, last_name, part
from memory.client.codemap.python.values import Call
from memory.client.codemap.shapes import Collector, Model

_FIELD_ENDINGS = ("Field", "ForeignKey", "ParentalKey")
_PERMISSIONS = ["is_superuser", "groups", "user_permissions"]
_BASE_USER = ["password", "last_login"]
_USER = ["username", "first_name", "last_name", "email", "is_staff", "is_active", "date_joined"]
_BASES = {
    "Model": [],
    "AbstractBaseUser": _BASE_USER,
    "PermissionsMixin": _PERMISSIONS,
    **dict.fromkeys(("AbstractUser", "User"), _BASE_USER + _PERMISSIONS + _USER),
}


def read(checkout: Checkout, found: Collector) -> None:
    program = program_of(checkout, found)
    for cls in program.modules.classes:
        bases = [name for name in program.library_names(cls, "django.") if name in _BASES]
        lineage = program.local_lineage(cls)
        declared = {name: at for base in reversed(lineage) for name, at in base.assignments.items()}
        if not (bases or program.library_names(cls)) or _is_abstract(program, cls):
            continue
        fields = {name: call for name, at in declared.items() if (call := _field(program, at))}
        # A base from another package, such as a tree or a time stamp, shows itself by the fields.
        if bases or any(
            program.library_names(call, "django.db.models.")
            for call in fields.values()
            if _is_plain(program, cls)
        ):
            found.add(
                Model(cls.name, [*(name for base in bases for name in _BASES[base]), *fields], *cls.place)
            )


def _is_plain(program: Program, cls: Scope) -> bool:
    """Django's own bases that hold a field without being models are expressions and the like."""
    return not program.library_names(cls, "django.", "rest_framework.")


def _field(program: Program, assignment: Expr) -> Call | None:
    value = program.value(assignment)
    if not isinstance(value, Call):
        return None
    names = [last_name(value.node), *program.library_names(value)]
    return value if any(name.endswith(_FIELD_ENDINGS) for name in names) else None


def _is_abstract(program: Program, cls: Scope) -> bool:
    meta = program.lookup(cls, "Meta")
    option = meta.assignments.get("abstract") if isinstance(meta, Scope) else None
    return option is not None and part(option.node, "right") == "True"

"""The methods that a Django or REST framework view answers, and what guards it."""

from memory.client.codemap.python.guards import guards, is_guard
from memory.client.codemap.python.program import Program
from memory.client.codemap.python.routing import HTTP_METHODS
from memory.client.codemap.python.scopes import Expr, Scope, last_name
from memory.client.codemap.python.values import Call, Member, argument, positional, strings
from memory.client.codemap.shapes import ANY_METHOD

_ACTIONS = {
    "List": {"list": "get"},
    "Create": {"create": "post"},
    "Retrieve": {"retrieve": "get"},
    "Update": {"update": "put", "partial_update": "patch"},
    "Destroy": {"destroy": "delete"},
}
ACTION_METHODS = {action: method for actions in _ACTIONS.values() for action, method in actions.items()}
_VIEWSETS = {"ModelViewSet": "".join(_ACTIONS), "ReadOnlyModelViewSet": "ListRetrieve"}
_READING_VIEWS = ("TemplateView", "ListView", "DetailView", "RedirectView", "ArchiveView", "IndexView")
_FORM_VIEWS = ("FormView", "CreateView", "UpdateView", "DeleteView", "LoginView", "ChangeView", "ResetView")
_METHOD_DECORATORS = {"require_GET": ["get"], "require_POST": ["post"], "require_safe": ["get", "head"]}


def inherited_actions(program: Program, cls: object) -> list[str]:
    """REST framework names its generic views and mixins after what they do."""
    names = "".join(_VIEWSETS.get(name, name) for name in program.library_names(cls, "rest_framework."))
    return [action for word, actions in _ACTIONS.items() if word in names for action in actions]


def allowed(program: Program, cls: object, methods: list[str]) -> list[str]:
    names = strings(program.attribute(cls, "http_method_names"))
    return [method for method in methods if not names or method.lower() in names]


def methods_and_guards(program: Program, view: Expr | None) -> tuple[list[str], list[str]]:
    wrappers: list[Expr] = []
    while view and view.node.type == "call" and last_name(view.node) != "as_view" and positional(view):
        wrappers += filter(None, [view.child("function")])
        view = positional(view)[0]
    checks = guards(wrappers)
    match program.value(view):
        case Scope(is_class=False) as function:
            decorators = wrappers + function.decorators
            checks += _decorator_guards(function.decorators)
            if any(last_name(item.node) == "api_view" for item in decorators):
                own = [
                    positional(item) for item in decorators if last_name(item.node) == "permission_classes"
                ]
                checks += _permissions(program, own[0][0] if own and own[0] else None)
            return _decorator_methods(program, decorators), checks
        case Call() as call if last_name(call.node) == "as_view":
            cls = call.callee.owner if isinstance(call.callee, Member) else program.receiver(call.at)
            actions = program.value(call.argument("actions", 0))
            methods = list(actions) if isinstance(actions, dict) else _class_methods(program, cls)
            return methods or [ANY_METHOD], checks + class_guards(program, cls, methods, call.at)
    return _decorator_methods(program, wrappers), checks


def class_guards(program: Program, cls: object, handlers: list[str], call: Expr | None = None) -> list[str]:
    """`call` is an `as_view` or `action` call, whose arguments override the class."""
    lineage = program.local_lineage(cls)
    mixins = program.library_names(cls) + [base.name for base in lineage]
    checks = [name for name in mixins if name.endswith("Mixin") and is_guard(name)]
    if needed := strings(program.attribute(cls, "permission_required")):
        checks = [
            f"{name}({', '.join(needed)})" if name == "PermissionRequiredMixin" else name for name in checks
        ]
    for base in lineage:
        checks += _decorator_guards(base.decorators)
    for name in ("dispatch", *handlers):
        if isinstance(handler := program.attribute(cls, name), Scope):
            suffix = f" on {name}" if name != "dispatch" and len(handlers) > 1 else ""
            checks += [label + suffix for label in _decorator_guards(handler.decorators)]
    if program.library_names(cls, "rest_framework."):
        if isinstance(program.attribute(cls, "get_permissions"), Scope):
            return [*checks, "get_permissions()"]
        declared = [base.assignments.get("permission_classes") for base in lineage]
        inherited = next((statement.child("right") for statement in declared if statement), None)
        own = (call and argument(call, "permission_classes")) or inherited
        # The library's token views turn the default permissions off.
        if own or not program.library_names(cls, "rest_framework.authtoken."):
            checks += _permissions(program, own)
    return checks


def _permissions(program: Program, declared: Expr | None) -> list[str]:
    if declared:
        names = (
            [item.label for item in declared.items]
            if declared.node.type in ("list", "tuple")
            else [declared.label]
        )
    else:
        settings = program.django_setting("REST_FRAMEWORK")
        defaults = settings.get("DEFAULT_PERMISSION_CLASSES") if isinstance(settings, dict) else None
        names = [name.rpartition(".")[2] for name in strings(defaults)]
    return [name.replace("permissions.", "") for name in names if not name.endswith("AllowAny")]


def _decorator_guards(decorators: list[Expr]) -> list[str]:
    unwrapped = []
    for decorator in decorators:
        if last_name(decorator.node) == "method_decorator" and (inner := argument(decorator, "decorator", 0)):
            unwrapped += inner.items if inner.node.type in ("list", "tuple") else [inner]
        else:
            unwrapped.append(decorator)
    return guards(unwrapped)


def _decorator_methods(program: Program, decorators: list[Expr]) -> list[str]:
    for decorator in decorators:
        name = last_name(decorator.node)
        if name in _METHOD_DECORATORS:
            return _METHOD_DECORATORS[name]
        if name in ("api_view", "require_http_methods"):
            listed = argument(decorator, "http_method_names", 0)
            return (strings(program.value(listed)) or [ANY_METHOD]) if listed else ["get"]
    return [ANY_METHOD]


def _class_methods(program: Program, cls: object) -> list[str]:
    methods = [name for name in HTTP_METHODS if isinstance(program.attribute(cls, name), Scope)]
    if program.library_names(cls, "rest_framework.generics."):
        methods += [ACTION_METHODS[action] for action in inherited_actions(program, cls)]
    for name in program.library_names(cls, "django."):
        methods += ["get"] * name.endswith(_READING_VIEWS) + ["get", "post"] * name.endswith(_FORM_VIEWS)
    return allowed(program, cls, list(dict.fromkeys(methods)))

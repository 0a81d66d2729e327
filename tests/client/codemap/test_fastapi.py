from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.client.codemap.python_apps import mapped, models, routes

HEADER = "from fastapi import APIRouter, FastAPI\napp = FastAPI()\n"


def test_nested_routers_settings_and_dependencies(tmp_path):
    files = {
        "src/shop/config.py": """
            from pydantic_settings import BaseSettings
            class Settings(BaseSettings):
                prefix: str = "/api"
            def load() -> Settings:
                return choose()()
        """,
        "src/shop/orders.py": """
            from typing import Annotated
            import fastapi as fa
            from fastapi.security import HTTPBasic
            basic = HTTPBasic()
            def buyer(secret: Annotated[str, fa.Depends(basic)]): ...
            Buyer = Annotated[str, fa.Depends(buyer)]
            router = fa.APIRouter(prefix="/orders")
            @router.post("")
            def create(who: Buyer): ...
            @router.api_route("/{id}", methods=["GET", "PUT"])
            def one(author=fa.Depends(get_author)): ...
        """,
        "src/shop/main.py": """
            from fastapi import *
            from shop.config import load
            from .orders import router as orders
            admin = FastAPI(dependencies=[Depends(require_admin)])
            @admin.get("/stats")
            def stats(): ...
            def create_app():
                app = FastAPI()
                app.include_router(orders, prefix=f"{load().prefix}/v1")
                app.mount("/admin", admin)
                return app
        """,
    }
    result = mapped(tmp_path, files)
    assert routes(result) == {
        "POST /api/v1/orders": "basic",
        "GET,PUT /api/v1/orders/{id}": "none detected",
        "GET /admin/stats": "require_admin",
    }
    assert result["warnings"] == []


@pytest.mark.parametrize(
    "mounting",
    [
        "app.include_router(router, prefix=compute())",
        "app.include_router(router, **options)",
        'p = "/a"\nif flag:\n    p = "/b"\napp.include_router(router, prefix=p)',
        "def setup(parent):\n    parent.include_router(router)",
        "",
    ],
)
def test_an_unknown_prefix_is_never_guessed(tmp_path, mounting):
    source = f'{HEADER}router = APIRouter()\n@router.get("/x")\ndef x(): ...\n{mounting}'
    result = mapped(tmp_path, {"main.py": source})
    assert result["routes"] == []
    assert "prefix unresolved" in result["warnings"][0]


@settings(max_examples=15, derandomize=True, deadline=None)
@given(st.lists(st.from_regex(r"(/[a-z{}é]{1,5})?", fullmatch=True), max_size=8))
def test_a_path_is_its_prefixes_in_order(tmp_path_factory, prefixes):
    names = ["app", *(f"r{n}" for n in range(len(prefixes)))]
    source = HEADER
    for (parent, child), prefix in zip(pairwise(names), prefixes, strict=True):
        source += f"{child} = APIRouter(prefix={prefix!r})\n{parent}.include_router({child})\n"
    source += f'@{names[-1]}.get("/end")\ndef end(): ...'
    assert list(routes(mapped(tmp_path_factory.mktemp("app"), {"a.py": source}))) == [
        f"GET {''.join(prefixes)}/end"
    ]


@pytest.mark.parametrize(
    "prefix",
    [
        "p = " + "(" * 3000 + "'/a'" + ")" * 3000,
        "p = '/a'\n" + "p = p + p\n" * 200,
        "p = ['/a']\n" + "p += p\np.extend(p)\n" * 200,
        "from m0 import *",
        "def f():\n    return f()\np = f()",
        "".join(f"def f{n}():\n    return f{n + 1}() + f{n + 1}()\n" for n in range(40)) + "p = f0()",
    ],
    ids=["nested", "doubling", "growing list", "circular", "recursive", "branching calls"],
)
def test_runaway_code_costs_only_its_own_routes(tmp_path, prefix):
    circle = {f"m{n}.py": "".join(f"from m{other} import *\n" for other in range(15)) for n in range(15)}
    source = f'{HEADER}{prefix}\n@app.get(p)\ndef a(): ...\n@app.get("/ok")\ndef b(): ...'
    assert list(routes(mapped(tmp_path, circle | {"main.py": source}))) == ["GET /ok"]


def test_a_function_is_traced_once_for_each_call(tmp_path):
    source = f"""{HEADER}
def crud(name, guards=[]):
    router = APIRouter(prefix=f"/{{name}}", dependencies=guards)
    @router.get("")
    def index(): ...
    return router
app.include_router(crud("pets"))
app.include_router(crud("vets", guards=[Depends(require_admin)]))
"""
    result = mapped(tmp_path, {"main.py": "from fastapi import Depends\n" + source})
    assert routes(result) == {"GET /pets": "none detected", "GET /vets": "require_admin"}
    assert result["warnings"] == []


def test_an_app_may_be_an_attribute_of_a_class(tmp_path):
    source = """
        from fastapi import FastAPI
        class Server:
            def add_routes(self):
                self.app.add_api_route(self.prefix + "/health", self.health)
            def __init__(self):
                self.app = FastAPI()
                self.prefix = "/api"
    """
    assert list(routes(mapped(tmp_path, {"main.py": source}))) == ["GET /api/health"]


def test_a_package_is_loaded_before_its_modules(tmp_path):
    files = {
        "a_script.py": "from shop.orders import router\nprint(router)",
        "shop/__init__.py": f'{HEADER}BASE = "/v1"\nfrom .orders import router\napp.include_router(router)',
        "shop/orders.py": """
            from fastapi import APIRouter
            from shop import BASE
            router = APIRouter(prefix=BASE)
            @router.get("/orders")
            def orders(): ...
        """,
    }
    assert list(routes(mapped(tmp_path, files))) == ["GET /v1/orders"]


def test_pydantic_and_sqlmodel_models(tmp_path):
    source = """
        from pydantic import BaseModel
        from sqlmodel import SQLModel
        class Base(BaseModel):
            model_config = {}
        class IdMixin(BaseModel):
            id: int
        class Order(IdMixin, Base):
            LIMIT: ClassVar[int] = 3
            total: int = 0
        class Item(SQLModel, table=True):
            name: str
    """
    assert models(mapped(tmp_path, {"models.py": source})) == {"Order": "id total", "Item": "name"}

"""The ways of writing a program that the tracer must follow, whichever framework it uses."""

import gc
from textwrap import dedent

import pytest

from memory.client.codemap import tracer
from tests.client.codemap.python_apps import mapped, models, routes

FASTAPI = "from fastapi import APIRouter, FastAPI\n"
APP_AND_ROUTER = f"""{FASTAPI}
api = FastAPI()
router = APIRouter()
@router.get("/orders")
def orders(): ...
def include(server):
    server.include_router(router)
"""
# Enough statements to make a function too long to be followed without a reason.
FILLER = "count = 1; " * 200


def paths(root, files):
    """The routes of a checkout that is mapped with no warning."""
    result = mapped(root, files)
    assert result["warnings"] == []
    return list(routes(result))


@pytest.mark.parametrize("name", ["admin", "views"])
def test_a_flask_import_cycle_is_read_whatever_the_files_are_called(tmp_path, name):
    files = {
        "app.py": f"""
            from flask import Flask
            from flask_sqlalchemy import SQLAlchemy
            app = Flask(__name__)
            db = SQLAlchemy(app)
            from {name} import bp
            app.register_blueprint(bp)
        """,
        f"{name}.py": """
            from flask import Blueprint
            from app import db
            class Log(db.Model):
                id = db.Column(db.Integer)
            bp = Blueprint("logs", __name__)
            @bp.route("/logs")
            def logs(): ...
        """,
    }
    result = mapped(tmp_path, files)
    assert (list(routes(result)), models(result), result["warnings"]) == (["GET /logs"], {"Log": "id"}, [])


@pytest.mark.parametrize("name", ["api", "views"])
@pytest.mark.parametrize(
    ("kind", "main"),
    [
        ("APIRouter", "app = FastAPI()\nfrom {} import child\napp.include_router(child)"),
        ("APIRouter", "def make():\n  from {} import child\n  FastAPI().include_router(child)\nmake()"),
        ("FastAPI", "app = FastAPI()\nfrom {} import child\napp.mount('/', child)"),
    ],
    ids=["router", "factory", "mounted app"],
)
def test_a_fastapi_import_cycle_is_read_whatever_the_files_are_called(tmp_path, name, kind, main):
    child = f"from main import PREFIX\nPATH = PREFIX + '/a'\nchild = {kind}()\n@child.get(PATH)\ndef a(): ..."
    files = {"main.py": f"{FASTAPI}PREFIX = '/v1'\n{main.format(name)}", f"{name}.py": FASTAPI + child}
    assert paths(tmp_path, files) == ["GET /v1/a"]


def test_an_import_cycle_between_models_is_read(tmp_path):
    files = {
        "a.py": "from b import Base\nclass Order(Base):\n  total: int",
        "b.py": """
            from pydantic import BaseModel
            class Base(BaseModel):
                id: int
            from a import Order
            class Gift(Order):
                note: str
        """,
    }
    assert models(mapped(tmp_path, files)) == {"Base": "id", "Order": "id total", "Gift": "id total note"}


def chain_of_models(length):
    files = {
        f"m{n:03}.py": f"from m{n + 1:03} import M{n + 1}\nclass M{n}(M{n + 1}): ..." for n in range(length)
    }
    return files | {f"m{length:03}.py": f"import pydantic\nclass M{length}(pydantic.BaseModel):\n  id: int"}


def test_a_long_chain_of_python_imports_is_read_in_full(tmp_path):
    result = mapped(tmp_path, chain_of_models(200))
    assert (models(result), result["warnings"]) == ({f"M{n}": "id" for n in range(201)}, [])


def test_a_long_chain_of_javascript_imports_is_read_in_full(tmp_path):
    files = {f"m{n}.js": f"module.exports = '' + require('./m{n + 1}')" for n in range(200)}
    files["m200.js"] = "module.exports = '/orders'"
    files["app.js"] = "require('express')().get(require('./m0'), handler)"
    assert paths(tmp_path, files) == ["GET /orders"]


def test_the_files_beyond_the_longest_chain_of_imports_are_still_read(tmp_path, monkeypatch):
    monkeypatch.setattr(tracer, "MAX_IMPORT_CHAIN", 5)
    result = mapped(tmp_path, chain_of_models(7))
    assert list(models(result)) == ["M5", "M6", "M7"]
    assert result["warnings"] == ["m005.py: ends a chain of over 5 imports, so the map may miss uses of it"]


@pytest.mark.parametrize(
    "code",
    [
        "DEBUG and include(api)",
        "TESTING or include(api)",
        "if not include(api): ...",
        "assert include(api) is None",
        "with include(api) as result: ...",
        "include(other := api)",
        "[include(api) for each in unknown]",
        "[api.include_router(each) for each in [router] if each]",
        "list(api.include_router(each) for each in [router])",
        "for each in unknown: ...\nelse: include(api)",
        "filled_elsewhere = []\nfor each in filled_elsewhere: include(api)",
        "api.add_event_handler('startup', lambda: api.include_router(router))",
        "def main(): include(api)",
        f"def main(): {FILLER} include(api)\nmain()",
        "def a(x): b(x)\ndef b(x): c(x)\ndef c(x): d(x)\ndef d(x): e(x)\ndef e(x): include(x)\na(api)",
        "if SENTRY: api = Middleware(api)\ninclude(api)",
        "try: ...\nexcept ImportError:\n  class FastAPI: ...\ninclude(FastAPI())",
        "try: ...\nexcept ImportError: from other import FastAPI\ninclude(FastAPI())",
        "def make(app: Optional[FastAPI] = None):\n  if app is None: app = FastAPI()\n  include(app)",
    ],
    ids=lambda code: code[:30],
)
def test_a_router_is_found_wherever_it_is_included(tmp_path, code):
    header = "from typing import Optional\n" + APP_AND_ROUTER
    if "include(" not in code:
        header = header.partition("def include")[0]
    assert paths(tmp_path, {"main.py": header + code}) == ["GET /orders"]


@pytest.mark.parametrize(
    "getter",
    [
        "@cache\ndef shared(): return APIRouter(prefix='/v1')",
        "@functools.lru_cache(maxsize=1)\ndef shared(prefix='/v1'): return APIRouter(prefix=prefix)",
        """
        made = None
        def shared():
            global made
            if made is None:
                made = APIRouter(prefix='/v1')
            return made
        """,
    ],
    ids=["cache", "lru_cache", "global"],
)
def test_a_function_that_keeps_its_router_returns_the_same_one(tmp_path, getter):
    use = "\n@shared().get('/a')\ndef a(): ...\nFastAPI().include_router(shared())"
    assert paths(tmp_path, {"main.py": FASTAPI + dedent(getter) + use}) == ["GET /v1/a"]


def test_a_cached_function_keeps_one_router_for_each_argument(tmp_path):
    source = """
        @cache
        def version(prefix): return APIRouter(prefix=prefix)
        version("/v1").add_api_route("/a", a)
        version("/v2").add_api_route("/b", b)
        app = FastAPI()
        for prefix in ["/v1", "/v2"]:
            app.include_router(version(prefix))
    """
    assert paths(tmp_path, {"main.py": FASTAPI + dedent(source)}) == ["GET /v1/a", "GET /v2/b"]


def test_each_arm_of_a_branch_uses_its_own_router(tmp_path):
    arm = "\n  router = APIRouter(prefix='/{0}')\n  router.add_api_route('/{0}', view)"
    arm += "\n  app.include_router(router)"
    source = f"{FASTAPI}app = FastAPI()\nif DEBUG:{arm.format('a')}\nelse:{arm.format('b')}"
    assert paths(tmp_path, {"main.py": source}) == ["GET /a/a", "GET /b/b"]


@pytest.mark.parametrize("call", ["super().__init__()", "Base.__init__(self)"])
def test_a_base_class_can_make_the_router(tmp_path, call):
    source = f"""
        class Base:
            def __init__(self):
                self.router = APIRouter(prefix="/v1")
        class Orders(Base):
            def __init__(self):
                {call}
                self.router.add_api_route("/orders", self.list)
        FastAPI().include_router(Orders().router)
    """
    assert paths(tmp_path, {"main.py": FASTAPI + dedent(source)}) == ["GET /v1/orders"]


def test_long_functions_that_make_the_settings_are_followed(tmp_path):
    source = f"""
        class Settings:
            def __init__(self): {FILLER} self.orders = "/orders"
        def get_settings(): {FILLER} return Settings()
        FastAPI().add_api_route(get_settings().orders, view)
    """
    assert paths(tmp_path, {"main.py": FASTAPI + dedent(source)}) == ["GET /orders"]


@pytest.mark.parametrize(
    ("code", "prefix"),
    [
        (f"def version(): {FILLER} return '/v1'", "version()"),
        (f"def number(): {FILLER} return '1'\ndef version(): {FILLER} return '/v' + number()", "version()"),
        (f"def options(): {FILLER} return {{'version': '/v1'}}", "options()['version']"),
        ("".join(f"def f{n}(): return f{n + 1}()\n" for n in range(6)) + "def f6(): return '/v1'", "f0()"),
        (
            f"class Api:\n  version = '/v0'\n  def __init__(self): {FILLER} self.version = '/v1'",
            "Api().version",
        ),
        (
            f"""
            class Base:
                def __init__(self, start): {FILLER} self.start = start; self.end = "0"
            class Api(Base):
                def __init__(self): super().__init__("/v"); self.end = "1"
            api = Api()
            """,
            "api.start + api.end",
        ),
    ],
    ids=["function", "two functions", "dictionary", "chain of calls", "constructor", "base class"],
)
def test_a_prefix_is_resolved_however_much_code_makes_it(tmp_path, code, prefix):
    source = f"{FASTAPI}{dedent(code)}\nFastAPI().add_api_route({prefix} + '/orders', view)"
    assert paths(tmp_path, {"main.py": source}) == ["GET /v1/orders"]


def test_a_constructor_in_a_file_with_no_routes_sets_the_attributes_that_are_read(tmp_path):
    files = {
        "config.py": """
            class Base:
                def __init__(self): self.area = self.page = "/base"
            class Version:
                def __init__(self): self.version = "/v1"
            class Config(Base, Version):
                def __init__(self, root):
                    Base.__init__(self)
                    Version.__init__(self)
                    self.root = "/" + root
                    self.area = "/shop"
        """,
        "main.py": """
            from fastapi import FastAPI
            from config import Config
            config = Config(root="api")
            config.page = "/orders"
            FastAPI().add_api_route(config.root + config.version + config.area + config.page, view)
        """,
    }
    assert paths(tmp_path, files) == ["GET /api/v1/shop/orders"]


def test_a_constructor_can_add_routes_through_a_base_class_in_another_file(tmp_path):
    files = {
        "base.py": """
            from fastapi import FastAPI
            app = FastAPI()
            class Page:
                def __init__(self, path): app.add_api_route(path, view)
        """,
        "orders.py": """
            from base import Page
            class Orders(Page):
                def __init__(self): super().__init__("/orders")
            Orders()
        """,
    }
    assert paths(tmp_path, files) == ["GET /orders"]


def test_costly_helpers_do_not_hide_the_routes_after_them(tmp_path):
    helpers = "".join(f"def f{n}(): return [{f'f{n + 1}(), ' * 30}]\n" for n in range(6))
    source = f"{APP_AND_ROUTER}{helpers}result = f0()\ninclude(api)"
    assert paths(tmp_path, {"main.py": source}) == ["GET /orders"]


@pytest.mark.parametrize(
    "code",
    [
        """
        def add(*routers, prefix="/v1"):
            for each in routers: api.include_router(each, prefix=prefix)
        add(APIRouter(), router)
        """,
        """
        def add(cls, prefix): api.include_router(router, prefix=prefix)
        add("/not-the-prefix", "/v1")
        """,
        """
        class Base:
            prefix = "/not-the-prefix"
            @classmethod
            def add(cls): api.include_router(router, prefix=cls.prefix)
        class Orders(Base):
            prefix = "/v1"
        Orders.add()
        """,
    ],
    ids=["after *args", "cls outside a class", "class method of a subclass"],
)
def test_each_parameter_gets_the_argument_that_python_would_give_it(tmp_path, code):
    header = APP_AND_ROUTER.partition("def include")[0]
    assert paths(tmp_path, {"main.py": header + dedent(code)}) == ["GET /v1/orders"]


def test_an_entry_that_is_assigned_replaces_the_dictionarys_own(tmp_path):
    source = "PATHS = {'a': '/old'}\nPATHS['a'] = '/new'\nFastAPI().add_api_route(PATHS['a'], view)"
    assert paths(tmp_path, {"main.py": FASTAPI + source}) == ["GET /new"]


def test_a_star_import_brings_only_the_names_that_the_module_exports(tmp_path):
    files = {
        "listed.py": "__all__ = ('A',)\nA = '/a'\nB = '/not-listed'",
        "unlisted.py": "C = '/c'\n_D = '/private'",
        "main.py": f"""{FASTAPI}
B = "/b"
_D = "/d"
from listed import *
from unlisted import *
FastAPI().add_api_route(A + B + C + _D, view)
""",
    }
    assert paths(tmp_path, files) == ["GET /a/b/c/d"]


def test_routes_and_models_in_functions_that_are_never_called_are_found(tmp_path):
    files = {
        "main.py": """
            from fastapi import FastAPI
            app = FastAPI()
            def get_app(): return app
            def one(): app.add_api_websocket_route("/live", view)
            def two():
                @get_app().head("/health")
                def health(): ...
        """,
        "urls.py": """
            from django.urls import include, path
            from rest_framework import routers, viewsets
            ROOT_URLCONF = "urls"
            class Orders(viewsets.ViewSet):
                def list(self): ...
            router = routers.SimpleRouter()
            def three(): router.register("orders", Orders)
            urlpatterns = [path("", include(router.urls))]
        """,
        "tabs.py": "import pydantic\ndef four():\n\tclass Order(pydantic.BaseModel):\n\t\tid: int",
    }
    result = mapped(tmp_path, files)
    assert list(routes(result)) == ["HEAD /health", "WEBSOCKET /live", "GET /orders/"]
    assert models(result) == {"Order": "id"}


def test_garbage_collection_is_on_again_afterwards(tmp_path):
    gc.enable()
    mapped(tmp_path, {})
    assert gc.isenabled()

from tests.client.codemap.python_apps import mapped, models, routes

NONE = "none detected"
SETTINGS = {"site/settings.py": 'ROOT_URLCONF = "urls"\nSHOP = "shop/"'}


def test_includes_give_full_paths_and_views_their_guards(tmp_path):
    files = {
        "urls.py": '''
            """path("example/", views.home)"""
            from django.conf import settings
            from django.conf.urls.i18n import i18n_patterns
            from django.contrib.auth.decorators import login_required
            from django.urls import include, path, re_path
            from shop import views
            urlpatterns = [path(settings.SHOP, include(("shop.urls", "shop"), namespace="shop"))]
            urlpatterns += i18n_patterns(path("about/", login_required(views.home)))
            if settings.DEBUG:
                urlpatterns.append(re_path(r"^year/(?P<year>[0-9]{4})/$", views.home))
            urlpatterns += [path(unknown(), include("shop.urls")), path("sso/", include("sso.urls"))]
        ''',
        "shop/urls.py": """
            from django.urls import include, path
            from .views import *
            urlpatterns = [path("<int:pk>/", include([path("pay", pay), path("edit", Edit.as_view())]))]
        """,
        "shop/views.py": """
            from django.contrib.auth import decorators, mixins
            from django.views import generic
            from django.views.decorators.http import require_POST
            def home(request): ...
            @require_POST
            @decorators.permission_required("shop.pay")
            def pay(request): ...
            class Staff(mixins.PermissionRequiredMixin):
                permission_required = "shop.edit"
            class Edit(Staff, generic.UpdateView): ...
        """,
    }
    result = mapped(tmp_path, SETTINGS | files)
    assert routes(result) == {
        "ANY /<language>/about/": "login_required",
        "POST /shop/<int:pk>/pay": 'decorators.permission_required("shop.pay")',
        "GET,POST /shop/<int:pk>/edit": "PermissionRequiredMixin(shop.edit)",
        "ANY /year/<year>/": NONE,
    }
    assert result["warnings"] == [
        "urls.py:12: prefix unresolved, so the routes under it are left out",
        "urls.py:12: the routes of sso.urls are not in the checkout",
    ]


def test_rest_framework_routers(tmp_path):
    urls = """
        from django.urls import include, path
        from rest_framework import routers, viewsets
        from rest_framework.permissions import IsAdminUser
        from rest_framework.decorators import action
        class Orders(viewsets.ReadOnlyModelViewSet):
            lookup_field = "code"
            def create(self, request): ...
            @action(detail=True, methods=["post"], url_path="re-fund", permission_classes=[IsAdminUser])
            def refund(self, request): ...
            @refund.mapping.delete
            def cancel(self, request): ...
        router = routers.SimpleRouter()
        router.register("orders", Orders)
        urlpatterns = [path("api/", include(router.urls))]
    """
    settings = 'ROOT_URLCONF = "urls"\nREST_FRAMEWORK = {"DEFAULT_PERMISSION_CLASSES": ["a.IsAuthenticated"]}'
    assert routes(mapped(tmp_path, {"settings.py": settings, "urls.py": urls})) == {
        "GET,POST /api/orders/": "IsAuthenticated",
        "GET /api/orders/<code>/": "IsAuthenticated",
        "DELETE,POST /api/orders/<code>/re-fund/": "IsAdminUser",
    }


def test_a_cycle_is_cut_and_an_unused_file_is_left_out(tmp_path):
    header = "from django.urls import include, path\nurlpatterns = "
    files = {
        "urls.py": header + '[path("a/", include("urls")), path("b/", view)]',
        "old/urls.py": header + '[path("old/", view)]',
    }
    result = mapped(tmp_path, SETTINGS | files)
    assert list(routes(result)) == ["ANY /b/"]
    assert [warning.split(": ")[0] for warning in result["warnings"]] == ["old/urls.py:2", "urls.py:2"]


def test_a_site_prefix_that_may_be_empty_is_shown_as_empty(tmp_path):
    urls = """
        from django.urls import path
        prefix = ""
        if site.path:
            prefix = f"{site.path}/"
        urlpatterns = [path(prefix + "about/", view)]
    """
    result = mapped(tmp_path, SETTINGS | {"urls.py": urls})
    assert list(routes(result)) == ["ANY /about/"]
    assert result["warnings"] == ["urls.py:5: prefix is unresolved here, so paths show it as empty"]


def test_models_inherit_fields(tmp_path):
    source = """
        from django import forms
        from django.db import models
        from trees import TreeNode
        class Stamped(models.Model):
            created = models.DateTimeField()
            class Meta:
                abstract = True
        class Order(Stamped):
            STATES = ["new"]
            objects = models.Manager()
            buyer = models.ForeignKey("User")
        class Shelf(TreeNode):
            name = models.CharField()
        class OrderForm(forms.Form):
            note = forms.CharField()
    """
    assert models(mapped(tmp_path, {"models.py": source})) == {"Order": "created buyer", "Shelf": "name"}

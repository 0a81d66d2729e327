from tests.client.codemap.python_apps import mapped, models, routes


def test_blueprints_factories_and_class_views(tmp_path):
    files = {
        "shop/__init__.py": """
            from flask import Flask
            from shop import api
            def register(app):
                for blueprint, prefix in [(api.bp, "/v1/")]:
                    app.register_blueprint(blueprint, url_prefix=prefix)
            def create_app():
                app = Flask(__name__)
                register(app)
                @login_required
                @app.route("/open", methods=["GET", "POST"])
                def guarded_too_late(): ...
                return app
        """,
        "shop/api/__init__.py": """
            from flask import Blueprint
            bp = Blueprint("api", __name__, url_prefix="/replaced")
            from . import orders
        """,
        "shop/api/orders.py": """
            from flask import Blueprint, views
            from shop.api import bp
            orders = Blueprint("orders", __name__, url_prefix="/orders")
            bp.register_blueprint(orders)
            @orders.post("")
            @jwt_required()
            def create(): ...
            class Order(views.MethodView):
                decorators = [login_required]
                def get(self, id): ...
                def delete(self, id): ...
            orders.add_url_rule("/<int:id>", view_func=Order.as_view("order"))
        """,
    }
    result = mapped(tmp_path, files)
    assert routes(result) == {
        "GET,POST /open": "none detected",
        "POST /v1/orders": "jwt_required()",
        "GET /v1/orders/<int:id>": "login_required",
        "DELETE /v1/orders/<int:id>": "login_required",
    }
    assert result["warnings"] == []


def test_a_before_request_guard_covers_the_app_and_its_blueprints(tmp_path):
    source = """
        from flask import Blueprint, Flask
        shop = Blueprint("shop", __name__)
        @shop.get("/cart")
        def cart(): ...
        def create_app():
            app = Flask(__name__)
            app.register_blueprint(shop)
            @app.before_request
            def check_token(): ...
    """
    assert routes(mapped(tmp_path, {"app.py": source})) == {"GET /cart": "check_token"}


def test_a_route_that_is_added_only_when_an_import_fails_is_listed(tmp_path):
    source = """
        from flask import Flask
        app = Flask(__name__)
        try:
            import reports
        except ImportError:
            app.add_url_rule("/reports", view_func=unavailable)
    """
    assert list(routes(mapped(tmp_path, {"app.py": source}))) == ["GET /reports"]


def test_sqlalchemy_models(tmp_path):
    source = """
        import sqlalchemy as sa
        from flask_sqlalchemy import SQLAlchemy
        from sqlalchemy.orm import DeclarativeBase, Mapped, declarative_base
        db = SQLAlchemy()
        Old = declarative_base()
        class Base(DeclarativeBase):
            id: Mapped[int]
        class Stamped:
            created = sa.Column()
        class Order(Stamped, Base):
            total: Mapped[int]
        class Item(db.Model):
            name = db.Column()
        class Note(Old):
            body = sa.Column()
        tags = sa.Table("tags", Base.metadata, sa.Column("tag"))
    """
    expected = {"Order": "id created total", "Item": "name", "Note": "body", "tags": "tag"}
    assert models(mapped(tmp_path, {"models.py": source})) == expected


def test_without_models_the_migrations_give_the_tables(tmp_path):
    files = {
        "versions/z.py": """
            from alembic import op
            revision = "z"
            down_revision = None
            def upgrade():
                op.create_table("orders", Column("id"), Column("old"))
                op.create_table("gone", Column("id"))
            def downgrade():
                op.drop_table("orders")
        """,
        "versions/a.py": """
            from alembic import op
            revision = "a"
            down_revision = "z"
            def upgrade():
                op.add_column("orders", Column("total"))
                op.drop_column("orders", "old")
                op.drop_table("gone")
        """,
    }
    assert models(mapped(tmp_path, files)) == {"orders": "id total"}

import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memory.client.codemap.readers import map_checkout

APP = "const express = require('express'); const app = express();\n"
ROUTER = "const router = require('express').Router();\n"
NEXT = {"package.json": '{"dependencies": {"next": "15"}}'}
PAGE = "export default function Page() { return <p/> }"
NONE = "none detected"


def mapped(root, files):
    for name, source in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(source)
    return map_checkout(root)


def routes(found):
    return {f"{','.join(route['methods'])} {route['path']}": route["auth"] for route in found["routes"]}


def models(found):
    return {model["name"]: " ".join(model["fields"]) for model in found["models"]}


@pytest.mark.parametrize(
    "mount",
    [
        "app.use('/v1/pets', pets)",
        "const V = 1, base = { api: `/v${V}` }; app.use(base.api + '/pets/', pets)",
        "[{ path: '/v1/pets', route: pets }].forEach(({ path, route }) => app.use(path, route))",
        "for (const [name, r] of Object.entries({ pets })) app.use(`/v1/${name}`, r)",
        "app.use('/v1', express.Router().use('/pets', require('cors')(), pets))",
        "app.use(process.env.BASE || '/v1/pets', pets)",
        "app.use(require('path').join('/v1', 'pets'), pets)",
        "function mount(on, at = '/v1/pets') { on.use(at, pets) } db().then(() => mount(app))",
        "app.use('/v1/pets', pets); app.use('/other', limiter)",
    ],
)
def test_express_follows_a_mount(tmp_path, mount):
    pets = ROUTER + "router.route('/:id')\n.get(show); module.exports = router"
    found = mapped(tmp_path, {"app.js": f"{APP}const pets = require('./pets');\n{mount}", "pets.js": pets})
    assert found["routes"] == [
        {"methods": ["GET"], "path": "/v1/pets/:id", "file": "pets.js", "line": 3, "auth": NONE}
    ]
    assert found["warnings"] == []


@pytest.mark.parametrize(
    "mount",
    [
        "app.use(process.env.BASE, pets)",
        "app.use(require('config').get('base'), pets)",
        "app.use(`/${version()}`, pets)",
        "app.use(old ? '/v1' : '/v2', pets)",
        "let at = '/v1'; if (old) at = '/v0'; app.use(at, pets)",
        "app.use(lookUp() || '/v1', pets)",
        "",
    ],
)
def test_express_prints_no_guess_at_a_prefix(tmp_path, mount):
    pets = ROUTER + "router.get('/a', show); module.exports = router"
    found = mapped(tmp_path, {"app.js": f"{APP}const pets = require('./pets');\n{mount}", "pets.js": pets})
    assert found["routes"] == []
    assert "pets.js:2: prefix unresolved, so this router's routes are left out" in found["warnings"]


def test_express_in_typescript_with_aliases_classes_and_factories(tmp_path):
    files = {
        "tsconfig.json": '\ufeff{ // aliases\r\n"compilerOptions": {"paths": {"@/*": ["./src/*"],}}}',
        "src/main.ts": "import App from '@/app'; import { Pets, toys } from '@/routes'; "
        "new App([new Pets(), { router: toys('/toys') }])",
        "src/app.ts": """import express from 'express';
            enum Base { Api = '/api' }
            export default class App {
              public app: express.Application = express();
              constructor(private routes: Routes[]) { this.mount() }
              private mount() { this.routes.forEach(each => this.app.use(Base.Api, each.router)) }
            }""",
        "src/routes/index.ts": "export * from './pets.js'; export { default as toys } from './toys'",
        "src/routes/pets.ts": """import { Router } from 'express';
            export class Pets {
              path = '/pets'; router = Router();
              constructor() { this.router.post<Pet>([this.path, '/animals'], add) }
            }""",
        "src/routes/toys.ts": """import * as express from 'express';
            export default function (at: string) { return express.Router().all(at, any) }""",
    }
    assert set(routes(mapped(tmp_path, files))) == {"POST /api/pets", "POST /api/animals", "ANY /api/toys"}


def test_express_guards_apply_in_order_and_under_their_path(tmp_path):
    files = {
        "app.js": APP + "require('./routes')(app)",
        "routes.js": """module.exports = app => {
            app.post('/login', authLimiter, validate(authSchema), authController.login);
            app.get('/authors', loadAuthor, list);
            app.use('/admin', requireRole('admin'));
            app.get('/admin/a', show).get('/administer', show);
            app.use(jwt({ secret: 'hunter2' }));
            const chain = [auth.required];
            app.put('/me', ...chain, save);
        }""",
    }
    assert routes(mapped(tmp_path, files)) == {
        "POST /login": NONE,
        "GET /authors": NONE,
        "GET /admin/a": "requireRole('admin')",
        "GET /administer": NONE,
        "PUT /me": "jwt(…), auth.required",
    }


def test_express_invents_no_routes(tmp_path):
    source = """const axios = require('axios'); axios.get('/a', {}); new Map().get('/b', 1);
        app.get('env'); app.options('*', cors()); // app.get('/c', show)
        function other() { const app = cache(); app.get('/d', 1) }"""
    assert mapped(tmp_path, {"app.js": APP + source})["routes"] == []


def test_express_warns_of_routes_that_a_loader_mounts(tmp_path):
    files = {"app.js": APP + "load(app)", "pets.js": "module.exports = app => app.get('/pets', list)"}
    found = mapped(tmp_path, files)
    assert found["routes"] == []
    assert found["warnings"] == ["pets.js:1: prefix unresolved, so this router's routes are left out"]


@pytest.mark.parametrize(
    "source",
    [
        "app.use('/again', require('./a').a)",
        "const r = express.Router(); r.use('/r', r); app.use(r)",
        "x = " + "[" * 3000 + "]" * 3000,
        "x = " + "'a' + " * 5000 + "'a'",
        "let s = 'ab';" + "s = s + s;" * 80,
        "let a = [1];" + "a = [...a, ...a];" * 80,
        "let a = [1];" + "a.push(...a);" * 80,
        "".join(f"function f{n}() {{ f{n + 1}(); f{n + 1}() }}" for n in range(40)) + "f0()",
        "class A extends A { me = new A() } new A()",
    ],
    ids=range(9),
)
def test_code_that_loops_or_explodes_is_cut_short(tmp_path, source):
    files = {
        "app.js": f"{APP}app.get('/ok', show);{source}",
        "a.js": "export { a } from './b'; import './app'",
        "b.js": "export { a } from './a'",
    }
    found = mapped(tmp_path, files)
    assert set(routes(found)) == {"GET /ok"}
    assert not any("stopped early" in warning for warning in found["warnings"])


TOKENS = (
    "app . use get ( ) [ ] { } , ; ... => = '/a' `${ }` class A extends new import export default from * as "
    "const for of return this function require : enum static super"
)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(TOKENS.split()), max_size=25), st.sampled_from(["js", "ts"]))
def test_broken_code_does_not_stop_the_map(tokens, suffix):
    with tempfile.TemporaryDirectory() as folder:
        files = {f"broken.{suffix}": APP + " ".join(tokens), "ok.js": APP + "app.get('/ok', show)"}
        assert "GET /ok" in routes(mapped(Path(folder), files))


def test_next_routes_come_from_both_routers_in_a_monorepo(tmp_path):
    pages = ["(shop)", "(shop)/@side", "docs/[[...slug]]", "_parts", "@modal/(.)photo", "pets/[id]"]
    files = {
        "web/next.config.mjs": "const basePath = '/s'; export default withPlugin({ basePath })",
        **{f"web/src/app/{folder}/page.tsx": PAGE for folder in pages},
        "web/src/app/pets/layout.tsx": PAGE,
        "web/src/app/a/route.ts": "export async function GET() {}\nexport const PUT = withAuth(save)",
        "web/src/app/b/route.ts": "const h = NextAuth(); export { h as GET }; export const { POST } = all",
        "web/src/pages/_app.tsx": PAGE,
        "web/src/pages/old/index.tsx": PAGE,
        "web/src/pages/api/any.ts": "export default () => {}",
        "web/src/pages/api/post.ts": "export default (req) => { if (req.method !== 'POST') return }",
        "vite/src/pages/Home.tsx": PAGE,
    }
    open_routes = ["GET /s", "GET /s/docs/[[...slug]]", "GET /s/pets/[id]", "GET /s/a", "GET /s/b"]
    open_routes += ["POST /s/b", "GET /s/old", "ANY /s/api/any", "POST /s/api/post"]
    expected = dict.fromkeys(open_routes, NONE) | {"PUT /s/a": "calls withAuth()"}
    assert routes(mapped(tmp_path, files)) == expected


def test_next_prints_no_guess_at_a_base_path(tmp_path):
    found = mapped(tmp_path, {"next.config.js": "module.exports = { basePath: at() }", "app/page.js": PAGE})
    assert found["routes"] == []
    assert found["warnings"] == ["next.config.js: prefix unresolved (basePath), so the routes are left out"]


@pytest.mark.parametrize(
    ("middleware", "guarded"),
    [
        (
            "export { default } from 'next-auth/middleware';"
            "export const config = { matcher: ['/team/:path*'] }",
            {"/team", "/team/[id]"},
        ),
        (
            "const isPublic = matcher(['/', '/login(.*)']);"
            "export default clerk((auth, req) => { if (!isPublic(req)) auth.protect() });"
            "export const config = { matcher: '/((?!teams|_next).*)' }",
            {"/team", "/team/[id]"},
        ),
        (
            "export function middleware(r) {"
            "if (r.path.startsWith('/teams') && !r.session) return redirect(new URL('/login', r.url)) }",
            {"/teams"},
        ),
        ("export function middleware(r) { return redirect(withLocale(r)) }", set()),
    ],
)
def test_next_middleware_guards_only_the_paths_it_singles_out(tmp_path, middleware, guarded):
    pages = {f"app/{folder}page.js": PAGE for folder in ("", "login/", "team/", "team/[id]/", "teams/")}
    found = mapped(tmp_path, NEXT | pages | {"middleware.ts": middleware})
    assert {route["path"] for route in found["routes"] if route["auth"] != NONE} == guarded


def test_mongoose_models(tmp_path):
    files = {
        "schema.ts": """import { Schema } from 'mongoose'; const owned = { owner: String };
            export const pet = new Schema<Pet>({ ...owned, 'name': String }, { timestamps: true });
            pet.add({ age: Number })""",
        "pet.ts": """import mongoose from 'mongoose'; import { pet } from './schema';
            const Pet = mongoose.models.Pet || mongoose.model<Pet>('Pet', pet);
            mongoose.model('Elsewhere'); tensor.model('Net', pet);
            mongoose.model('Toy', { size: Number }).discriminator('Ball', new mongoose.Schema({ air: 1 }))""",
    }
    assert models(mapped(tmp_path, files)) == {
        "Pet": "owner name createdAt updatedAt age",
        "Toy": "size",
        "Ball": "size air",
    }


def test_prisma_models(tmp_path):
    schema = """\ufeffmodel Pet {
          id Int @id // a } here
          tags Json @default("{}")
          owner User?
          @@index([id])
        }
        // model Old {
        enum Kind {
          CAT
        }""".replace("\n", "\r\n")
    assert models(mapped(tmp_path, {"schema.prisma": schema})) == {"Pet": "id tags owner"}


def test_drizzle_tables(tmp_path):
    files = {
        "base.ts": """import { pgTableCreator } from 'drizzle-orm/pg-core';
            export const table = pgTableCreator(name => name); export const stamps = { at: time() }""",
        "toys.ts": "import { table, stamps } from './base';"
        "const toys = table('t', d => ({ id: d.int(), ...stamps }))",
        "pets.ts": """import { pgTable, pgSchema, pgEnum } from 'drizzle-orm/pg-core';
            export const kind = pgEnum('kind', ['cat']);
            export const pets = pgTable('pet_rows', { id: serial() }, t => ({ index: 1 })).enableRLS();
            export const vets = pgSchema('care').table('vets', { name: text() })""",
    }
    assert models(mapped(tmp_path, files)) == {"toys": "id at", "pets": "id", "vets": "name"}


def test_react_components(tmp_path):
    files = {
        "ui.tsx": """function Card() { return <p/> }
            export const Row: FC = () => <></>, Input = React.forwardRef((props, ref) => <input/>);
            class Old extends React.Component { render() { return null } }
            const Theme = createContext(), ICON = <i/>, render = () => <p/>;
            function Parse() { return 1 }
            export default memo(Card)""",
        "Badge/index.jsx": "export default () => <b/>",
    }
    names = [component["name"] for component in mapped(tmp_path, files)["components"]]
    assert names == ["Badge", "Card", "Input", "Old", "Row"]

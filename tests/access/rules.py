"""Who may use each address, admin action and tool. A new one needs a line here.

A line gives the methods, the target, who may, and what to send.

- Who may is the least role for a page, and the least access for a key; `wide` is an organization-wide
  write key. Pages take no key, and the API and tools take no login.
- `own-project` is any member, through a form that offers them their own projects.
- `invitee` is the confirmed owner of the invited address.
- `nobody` is a closed address: setup is done, and this server has no single sign-on.
- A target that starts with `*` is in a project and in the organization, and `a/b` gives the rule of each.
- `{name}` is an object from `world.py`. What to send is a query string, or a name in `BODIES`.
- An allowed call of any method but GET has to change something, unless the method ends in `?`.
"""

from dataclasses import dataclass
from urllib.parse import parse_qsl

from tests.factories import PASSWORD

PAGES = """
GET       /healthz                                    anyone
GET       /client                                     anyone
GET       /client/any-name.whl                        anyone
GET,POST? /login/                                     anyone    login
GET,POST? /logout/                                    anyone
GET,POST  /password/                                  signed-in password
GET,POST? /password/forgotten/                        anyone    email=invited@example.com
GET,POST  /password/reset/{user}/{reset_token}/       anyone    password=another+long+passphrase
GET,POST  /password/reset/{user}/wrong-token/         nobody    password=another+long+passphrase
GET,POST  /digest/stop/{digest_token}/                anyone
GET,POST  /digest/stop/wrong-token/                   nobody
GET       /login/sso/                                 nobody
GET       /login/sso/callback/                        nobody
GET,POST  /login/sso/confirm/                         nobody
GET,POST  /profile/                                   signed-in name=New
POST      /invitations/{invitation}/accept/           invitee
GET,POST  /setup/any-token/                           nobody
GET       /join/{invitation_token}/                   anyone
POST      /join/{invitation_token}/                   invited   password=another+long+passphrase
GET       /                                           signed-in
GET       /organizations/                             signed-in
GET,POST  /organizations/new/                         signed-in name=New

GET       /.well-known/oauth-authorization-server     anyone
GET       /.well-known/oauth-protected-resource/mcp   anyone
GET       /authorize/?{authorization}                 signed-in
POST      /authorize/?{authorization}                 own-project project={project}&access=write&action=grant
POST      /oauth/device                               anyone    client_id=carryover-cli
POST      /oauth/token                                anyone    device-code
POST      /oauth/revoke                               anyone    client_id=carryover-cli&token={login_key}
GET,POST? /device/                                    signed-in code={user_code}
POST      /device/                                    own-project device-answer

GET       /o/acme/                                    member
GET       /o/acme/memory/                             member
GET       /o/acme/projects/waiting/                   member
GET,POST  /o/acme/projects/new/                       admin     name=New
POST      /o/acme/shared-facts/{shared}/              admin
GET       /o/acme/settings/                           member
POST      /o/acme/settings/                           admin     name=New
GET       /o/acme/settings/memory/                    member
POST      /o/acme/settings/memory/                    admin     max_memories=50
POST      /o/acme/digest/off/                         reviewer
POST?     /o/acme/digest/on/                          reviewer
GET,POST  /o/acme/delete/                             admin     name=Acme
GET       /o/acme/members/                            member
GET,POST  /o/acme/members/invite/                     admin     email=new@example.com&role=admin
GET,POST  /o/acme/members/{colleague}/role/           admin     role=admin
GET,POST  /o/acme/members/{colleague}/remove/         admin
POST      /o/acme/invitations/{invitation}/withdraw/  admin
GET       /o/acme/keys/                               member
GET,POST  /o/acme/keys/new/                           member    name=New&scope=shop&access=write
POST      /o/acme/keys/new/                           admin-form name=New&scope=*&access=read
GET,POST  /o/acme/keys/{members_key}/revoke/          maker

GET,POST  */memories/                                 member/admin    fact
POST      */memories/clear/                           member/admin
GET,POST  */memories/{memory}/                        member          reason=Wrong
GET,POST  */memories/{memory}/edit/                   member/admin    edit
POST      */memories/{memory}/archive/                member/reviewer
POST      */memories/{archived}/restore/              member/reviewer
POST      */memories/{memory}/delete/                 member/admin
GET,POST  */memories/{memory}/erase/                  admin
POST      */memories/{memory}/move/                   member/admin    project=blog
POST      */memories/{memory}/restore-version/1/over/2/ member/admin
POST?     */look-alikes/                              member/admin    fact
POST      */selected/archive/                         member/reviewer ids={memory}
POST      */selected/restore/                         member/reviewer ids={archived}
POST      */selected/delete/                          member/admin    ids={memory}
POST      */selected/paths/                           member/admin    ids={memory}&paths=src/
GET       */selected/matching/                        member
POST      */selected/importance/                      member/admin    ids={memory}&importance=high
POST?     */pruned/restore/                           admin
GET       */semantic-status/                          member
GET       */insights/                                 member
GET       */activity/                                 member
GET       */activity/{batch}/                         member
POST      */undo/{batch}/                             member/admin
GET,POST? */import/                                   member/admin    upload
GET       */export/                                   member
GET       */instructions/                             member
POST      */instructions/                             member/admin    content=New&version=2
GET       */knowledge/file/rules.md                   member
GET       */knowledge/download/rules.md               member
GET       */knowledge/edit/rules.md                   member
POST      */knowledge/edit/rules.md                   member/admin    content=New&version=2
GET       */knowledge/history/rules.md                member
POST      */knowledge/restore-version/1/rules.md      member/admin
GET,POST  */knowledge/erase/rules.md                  admin
GET       */review/                                   member
GET       */review/count/                             member
POST      */review/decide/archive/                    reviewer        item={item}

GET       ~/                                          member
POST      ~/memories/clear-auto/                      member
GET,POST  ~/memories/{note}/approve/                  reviewer  importance=low
POST      ~/selected/approve/                         reviewer  ids={note}&importance=low
POST      ~/selected/move/                            admin     ids={memory}
POST      ~/notes/archive/?run=night                  member
GET       ~/notes/sent/?run=night                     member
GET,POST  ~/context/                                  member    content=New&version=1
GET       ~/knowledge/                                member
GET,POST? ~/knowledge/new/                            member    name=new
POST      ~/knowledge/upload/                         member    upload
GET,POST  ~/knowledge/delete-map/web/                 member
POST      ~/knowledge/delete/api.md                   member
POST      ~/knowledge/restore/ui.md                   member
POST      ~/knowledge/rules-source/imported/spec.md   member    on=true
GET,POST? ~/briefing/                                 member    prompt=Fact
GET       ~/briefing/runs/                            member
GET       ~/briefing/runs/{receipt}/                  member
GET       ~/briefing/runs/{receipt}/briefing/         member
GET       ~/findings/                                 member
GET,POST  ~/findings/new/                             member    title=New&detail=New
POST      ~/findings/{finding}/                       member    status=resolved
POST      ~/findings/{finding}/intended/              member    status=dismissed
POST      ~/findings/{finding}/bug/                   member    status=open
GET,POST  ~/findings/{intended}/correction/           member    fact
GET,POST  ~/findings/{finding}/rule/                  member    content=New
POST      ~/findings/{finding}/delete/                member
GET,POST  ~/findings/{finding}/erase/                 admin
GET,POST  ~/connect/                                  member    name=New
GET       ~/first-steps/                              member
GET       ~/connect/status/                           member
GET       ~/settings/                                 member
POST      ~/settings/                                 admin     settings
GET,POST  ~/delete-project/                           admin     name=Shop
"""

ADMIN = """
GET,POST? /admin/                                     admin
GET,POST? /admin/login/                               admin
GET       /admin/jsi18n/                              admin
GET       ~/                                          admin
GET,POST  ~/add/                                      admin admin-fact
GET,POST  ~/{memory}/change/                          admin edit
GET,POST  ~/{memory}/delete/                          admin
GET,POST? ~/{memory}/history/                         admin
POST      ~/undo/{batch}/                             admin
POST      ~/  admin action=archive&_selected_action={memory}
POST      ~/  admin action=restore&_selected_action={archived}
POST      ~/  admin action=approve&_selected_action={note}&importance=low
POST      ~/  admin action=confirm&_selected_action={memory}
POST?     ~/  admin action=merge&_selected_action={memory}&_selected_action={flagged}
POST      ~/  admin action=set_importance&_selected_action={memory}&importance=high
POST      ~/  admin action=move_to_organization&_selected_action={memory}
POST      ~/  admin action=delete&_selected_action={memory}
"""

REST = """
GET       /api/v1/openapi.json          anyone
GET       /api/v1/docs                  anyone
GET       /api/v1/                      nobody
GET       /api/v1/no-such-path          nobody
GET       /api/v1/projects              read
POST      /api/v1/projects              wide        name=New
POST      /oauth/register               anyone      oauth-client
POST?     /mcp                          read        list-tools

GET       */memories                    read
POST      */memories                    write/wide  fact
GET       */memories/{memory}           read
PATCH     */memories/{memory}           write/wide  title=New
PATCH     */memories/{memory}           write/wide  status=archived
DELETE    */memories/{memory}           write/wide
GET       */memories/{memory}/revisions read
POST      */memories/{memory}/flags     agent/wide  reason=Wrong
GET       */files                       read
GET       */files/rules.md              read
PUT,POST,DELETE */files/rules.md        write/wide  content=New
GET       */review                      read
POST      */import                      write/wide  upload
DELETE    */imports/{import}            write/wide
GET       */export                      read

GET       ~                             read
PATCH     ~                             wide        hold
POST      ~/learned                     agent       content=New
GET       ~/briefing                    read
POST?     ~/briefing                    read       run=r
POST?     ~/recall                      read       run=r&prompt=Fact
GET       ~/search?q=herds              read
GET       ~/insights                    read
GET       ~/receipts                    read
GET       ~/receipts/{receipt}          read
PUT,POST  ~/files/api.md                agent       content=New
DELETE    ~/files/api.md                write
PUT       ~/files/business.md           write       content=New
PUT       ~/files/imported/spec.md      write       content=New
PATCH     ~/files/imported/spec.md      write       rules-source
POST      ~/documents                   write       upload
GET       ~/findings                    read
POST      ~/findings                    agent       title=New&detail=New
PATCH     ~/findings/{accepted}         write       status=resolved
GET       ~/code                        read
GET       ~/code/web                    read
PUT,DELETE ~/code/web                   write       map
PUT?      ~/code/web?dryRun=true        read        map
GET       ~/drift/texts                 read
POST      ~/drift                       write       drift
"""

TOOLS = """
CALL? list_projects          read
CALL? ~get_briefing          read
CALL? ~search_memory         read       query=herds
CALL? ~list_project_memories read
CALL? ~list_findings         read
CALL? ~read_knowledge        read       path=api.md
CALL? ~list_agent_memories   read
CALL? ~get_project_context   read
CALL  ~remember              agent      content=New
CALL  *flag_memory           agent      id={memory}&reason=Wrong
CALL  ~write_knowledge       agent      path=api.md&content=New
CALL  ~write_knowledge       write      path=rules.md&content=New
CALL  ~report_finding        agent      title=New&detail=New
CALL  ~create_project_memory write      fact
CALL  ~delete_project_memory write      id={memory}
CALL  ~create_agent_memory   write      kind=infra&title=New&body=New&scope=project
CALL  create_agent_memory    wide       kind=infra&title=New&body=New&scope=organization
CALL  *update_agent_memory   write/wide id={memory}&title=New
CALL  *delete_agent_memory   write/wide id={memory}
CALL  ~set_project_context   write      context=New
"""

_FACT = {"category": "infra", "importance": "high", "title": "New", "content": "New"}
_NEW_PASSWORD = "another long passphrase"
BODIES = {
    "fact": _FACT,
    "edit": _FACT | {"version": 2},
    "admin-fact": _FACT | {"scope": "{project}"},
    "settings": {"name": "New", "max_memories": 50, "briefing_budget": 500, "review_after_days": 9},
    "login": {"login": "{email}", "password": PASSWORD},
    "password": {"oldpassword": PASSWORD, "password1": _NEW_PASSWORD, "password2": _NEW_PASSWORD},
    "oauth-client": {"redirect_uris": ["http://127.0.0.1/callback"]},
    "device-answer": {"code": "{user_code}", "project": "{project}", "action": "grant"},
    "device-code": {
        "grant_type": "urn:ietf:params:oauth:grant-type:device_code",
        "client_id": "carryover-cli",
        "device_code": "{device_code}",
    },
    "upload": {"file": b"# New\nA new fact"},
    "hold": {"holdLearned": True},
    "rules-source": {"rulesSource": True},
    "drift": {
        "firstCommit": "a" * 40,
        "repo": "web",
        "names": [{"text": "{memory}", "kind": "file", "name": "old.py", "written": "old.py"}],
    },
    "map": {"routes": [{"path": "/new"}]},
    "list-tools": {"jsonrpc": "2.0", "id": 1, "method": "tools/list"},
}

# For each door: its table, what `~` stands for, and what `*` stands for besides.
_DOORS = {
    "page": (PAGES, "/o/acme/p/shop", "/o/acme"),
    "admin": (ADMIN, "/admin/memory/memory", None),
    "rest": (REST, "/api/v1/projects/{project}", "/api/v1/organization"),
    "tool": (TOOLS, "", ""),
}


@dataclass(frozen=True)
class Rule:
    door: str
    method: str
    target: str
    # "project" or "organization": whose objects it names. Empty if the target is in neither.
    place: str
    who: str
    body: dict
    changes: bool

    def __str__(self):
        return f"{self.method} {self.target} ({self.place or self.door}, {self.who})"


def _rules(door, table, in_project, in_organization):
    for methods, target, who, *sent in map(str.split, filter(None, table.splitlines())):
        places = {
            "~": [("project", in_project + target[1:])],
            "*": [("project", in_project + target[1:]), ("organization", f"{in_organization}{target[1:]}")],
        }.get(target[0], [("", target)])
        whos = who.split("/")
        for method in methods.split(","):
            changes = method != "GET" and not method.endswith("?")
            for (place, address), least in zip(places, (whos[0], whos[-1]), strict=False):
                yield Rule(door, method.rstrip("?"), address, place, least, _body(*sent), changes)


def _body(sent=""):
    if sent in BODIES:
        return BODIES[sent]
    body = {}
    for name, value in parse_qsl(sent, strict_parsing=True):
        body[name] = [body[name], value] if name in body else value
    return body


RULES = [rule for door, declared in _DOORS.items() for rule in _rules(door, *declared)]

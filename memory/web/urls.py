from django.urls import URLPattern, include, path, re_path

from memory.web import activity, connect, findings, first_steps, overview, settings, undo
from memory.web.briefing import preview
from memory.web.files import always_loaded
from memory.web.files import urls as knowledge
from memory.web.memories import actions, bulk, editing, history, listing, pruned, run_cleanup
from memory.web.review import urls as review
from memory.web.runs import comparing, receipts
from memory.web.transfer import exporting, importing

app_name = "memory"

# Pages that a project and the organization both have.
in_both: list[URLPattern] = [
    path("memories/", editing.add, name="add"),
    path("memories/clear/", actions.clear, name="clear"),
    re_path(r"^memories/(?P<ref>[0-9a-fA-F-]+)/$", history.show, name="memory"),
    path("memories/<str:ref>/edit/", editing.edit, name="edit"),
    path("memories/<str:ref>/archive/", actions.archive, name="archive"),
    path("memories/<str:ref>/restore/", actions.restore, name="restore"),
    path("memories/<str:ref>/delete/", actions.delete, name="delete"),
    path("memories/<str:ref>/erase/", actions.erase, name="erase"),
    path("pruned/restore/", pruned.restore, name="restore-pruned"),
    path("semantic-status/", settings.semantic_status, name="semantic-status"),
    path("look-alikes/", editing.alike, name="look-alikes"),
    path("selected/archive/", bulk.archive, name="archive-selected"),
    path("selected/restore/", bulk.restore, name="restore-selected"),
    path("selected/delete/", bulk.delete, name="delete-selected"),
    path("selected/importance/", bulk.importance, name="importance-selected"),
    path("memories/<str:ref>/move/", history.move, name="move-memory"),
    path(
        "memories/<str:ref>/restore-version/<int:version>/over/<int:current>/",
        history.restore_version,
        name="restore-memory-version",
    ),
    path("activity/", activity.tab, name="activity"),
    path("activity/<uuid:batch>/", activity.batch),
    path("undo/<str:batch>/", undo.undo_batch, name="undo"),
    path("import/", importing.page, name="import"),
    path("export/", exporting.export_file, name="export"),
    path("instructions/", always_loaded.instructions, name="instructions"),
    *knowledge.in_both,
    *review.in_both,
]

in_project: list[URLPattern] = [
    path("", listing.memory_tab, name="list"),
    path("memories/clear-auto/", actions.clear, {"only_learned": True}, name="clear-auto"),
    path("memories/<str:ref>/approve/", actions.approve, name="approve"),
    path("selected/approve/", bulk.approve, name="approve-selected"),
    path("selected/move/", bulk.move, name="move-selected"),
    path("notes/archive/", run_cleanup.archive, name="archive-notes"),
    path("notes/sent/", run_cleanup.where_sent, name="notes-sent"),
    path("context/", always_loaded.context, name="context"),
    *knowledge.in_project,
    path("briefing/", preview.show, name="briefing"),
    path("briefing/runs/", receipts.list_runs, name="runs"),
    path("briefing/runs/compare/", comparing.compare_two, name="compare-runs"),
    path("briefing/runs/<str:ref>/", receipts.show, name="receipt"),
    path("briefing/runs/<str:ref>/briefing/", receipts.show, {"in_full": True}, name="run-briefing"),
    path("briefing/recall/", preview.recall, name="recall-preview"),
    path("findings/", findings.tab, name="findings"),
    path("findings/new/", findings.report, name="report-finding"),
    path("findings/<str:ref>/", findings.decide),
    path("findings/<str:ref>/intended/", findings.decide, {"offer": "finding-correction"}),
    path("findings/<str:ref>/bug/", findings.decide, {"offer": "finding-rule"}),
    path("findings/<str:ref>/correction/", findings.save_correction, name="finding-correction"),
    path("findings/<str:ref>/rule/", findings.add_rule, name="finding-rule"),
    path("findings/<str:ref>/delete/", findings.delete),
    path("findings/<str:ref>/erase/", findings.erase),
    path("first-steps/", first_steps.status, name="first-steps"),
    path("connect/", connect.page, name="connect"),
    path("connect/status/", connect.status, name="connect-status"),
    path("settings/", settings.edit, name="settings"),
]

in_organization: list[URLPattern] = [
    path("", overview.projects, name="projects"),
    path("projects/waiting/", overview.waiting, name="waiting-reviews"),
    path("shared-facts/<slug:fact>/", overview.share, name="share-fact"),
    path("memory/", listing.memory_tab, name="list"),
    path("projects/new/", settings.new_project, name="new-project"),
    path("settings/memory/", settings.edit, name="settings"),
]

urlpatterns = [
    path("o/<slug:org>/p/<slug:project>/", include(in_project + in_both)),
    path("o/<slug:org>/", include(in_organization + in_both)),
]

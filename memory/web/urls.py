"""The URLs of the dashboard's pages, for a project and for the organization."""

from django.urls import URLPattern, include, path, re_path

from memory.web import activity, connect, feedback, findings, projects, transfer
from memory.web.briefing import preview
from memory.web.files import editing as file_editing
from memory.web.files import viewing
from memory.web.memories import actions, editing, history, listing
from memory.web.review import deciding, queue
from memory.web.runs import insights, receipts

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
    path("pruned/restore/", listing.restore_all_pruned, name="restore-pruned"),
    path("semantic-status/", projects.semantic_status, name="semantic-status"),
    path("look-alikes/", editing.alike, name="look-alikes"),
    path("selected/archive/", actions.archive_selected, name="archive-selected"),
    path("selected/restore/", actions.restore_selected, name="restore-selected"),
    path("selected/delete/", actions.delete_selected, name="delete-selected"),
    path("selected/importance/", actions.set_importance_of_selected, name="importance-selected"),
    path("selected/paths/", actions.set_paths_of_selected, name="paths-selected"),
    path("selected/matching/", listing.all_matching, name="all-matching"),
    path("memories/<str:ref>/move/", history.move, name="move-memory"),
    path(
        "memories/<str:ref>/restore-version/<int:version>/over/<int:current>/",
        history.restore_version,
        name="restore-memory-version",
    ),
    path("insights/", insights.show, name="insights"),
    path("activity/", activity.tab, name="activity"),
    path("activity/<uuid:batch>/", activity.batch),
    path("undo/<str:batch>/", feedback.undo_batch, name="undo"),
    path("import/", transfer.import_page, name="import"),
    path("export/", transfer.export_file, name="export"),
    path("instructions/", file_editing.instructions, name="instructions"),
    # The organization has these pages because it has one file: its instructions.
    path("knowledge/file/<path:path>", viewing.show, name="file"),
    path("knowledge/download/<path:path>", viewing.download, name="download-file"),
    path("knowledge/edit/<path:path>", file_editing.edit, name="edit-file"),
    path("knowledge/history/<path:path>", viewing.history, name="file-history"),
    path(
        "knowledge/restore-version/<int:version>/<path:path>",
        file_editing.restore_version,
        name="restore-version",
    ),
    path("knowledge/erase/<path:path>", file_editing.erase, name="erase-file"),
    path("review/", queue.tab, name="review"),
    path("review/count/", queue.count, name="review-count"),
    path("review/decide/<str:verdict>/", deciding.decide, name="review-decide"),
]

in_project: list[URLPattern] = [
    path("", listing.memory_tab, name="list"),
    path("memories/clear-auto/", actions.clear, {"only_learned": True}, name="clear-auto"),
    path("memories/<str:ref>/approve/", actions.approve, name="approve"),
    path("selected/approve/", actions.approve_selected, name="approve-selected"),
    path("selected/move/", actions.move_selected, name="move-selected"),
    path("notes/archive/", listing.archive_matching_notes, name="archive-notes"),
    path("notes/sent/", listing.where_sent, name="notes-sent"),
    path("context/", file_editing.project_context, name="context"),
    path("knowledge/", viewing.tab, name="knowledge"),
    path("knowledge/new/", file_editing.new_file, name="new-file"),
    path("knowledge/upload/", file_editing.upload, name="upload-document"),
    path("knowledge/delete-map/<str:repo>/", file_editing.delete_map, name="delete-map"),
    path("knowledge/delete/<path:path>", file_editing.delete, name="delete-file"),
    path("knowledge/restore/<path:path>", file_editing.restore, name="restore-file"),
    path("knowledge/rules-source/<path:path>", file_editing.switch_rules_source, name="rules-source"),
    path("briefing/", preview.show, name="briefing"),
    path("briefing/runs/", receipts.list_runs, name="runs"),
    path("briefing/runs/<str:ref>/", receipts.show, name="receipt"),
    path("briefing/runs/<str:ref>/briefing/", receipts.show, {"in_full": True}, name="run-briefing"),
    path("findings/", findings.tab, name="findings"),
    path("findings/new/", findings.report, name="report-finding"),
    path("findings/<str:ref>/", findings.decide),
    path("findings/<str:ref>/intended/", findings.decide, {"next_page": "finding-correction"}),
    path("findings/<str:ref>/bug/", findings.decide, {"next_page": "finding-rule"}),
    path("findings/<str:ref>/correction/", findings.save_correction, name="finding-correction"),
    path("findings/<str:ref>/rule/", findings.add_rule, name="finding-rule"),
    path("findings/<str:ref>/delete/", findings.delete),
    path("findings/<str:ref>/erase/", findings.erase),
    path("first-steps/", connect.first_steps_status, name="first-steps"),
    path("connect/", connect.page, name="connect"),
    path("connect/status/", connect.status, name="connect-status"),
    path("settings/", projects.edit_settings, name="settings"),
]

in_organization: list[URLPattern] = [
    path("", projects.overview, name="projects"),
    path("projects/waiting/", projects.waiting, name="waiting-reviews"),
    path("shared-facts/<slug:fact>/", projects.share, name="share-fact"),
    path("memory/", listing.memory_tab, name="list"),
    path("projects/new/", projects.new_project, name="new-project"),
    path("settings/memory/", projects.edit_settings, name="settings"),
]

urlpatterns = [
    path("client", connect.client_package),
    path("client/<str:name>", connect.client_package, name="client-wheel"),
    path("o/<slug:org>/p/<slug:project>/", include(in_project + in_both)),
    path("o/<slug:org>/", include(in_organization + in_both)),
]

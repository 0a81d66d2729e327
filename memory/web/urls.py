"""The dashboard's pages for a project and for the organization, each with the HTTP methods that it takes."""

from django.urls import URLPattern, include, path

from accounts.web.pages import FORM, GET, POST
from memory.web import activity, connect, feedback, findings, projects, transfer
from memory.web.briefing import preview
from memory.web.files import editing as file_editing
from memory.web.files import viewing
from memory.web.memories import actions, editing, history, listing
from memory.web.review import deciding, queue
from memory.web.runs import insights, receipts
from memory.web.scopes import page

app_name = "memory"

# Pages that a project and the organization both have.
in_both: list[URLPattern] = [
    page(FORM, "memories/", editing.add, "add"),
    page(POST, "memories/clear/", actions.clear, "clear"),
    page(FORM, "memories/<str:ref>/", history.show, "memory"),
    page(FORM, "memories/<str:ref>/edit/", editing.edit, "edit"),
    page(POST, "memories/<str:ref>/archive/", actions.archive, "archive"),
    page(POST, "memories/<str:ref>/restore/", actions.restore, "restore"),
    page(POST, "memories/<str:ref>/delete/", actions.delete, "delete"),
    page(FORM, "memories/<str:ref>/erase/", actions.erase, "erase"),
    page(POST, "pruned/restore/", listing.restore_all_pruned, "restore-pruned"),
    page(GET, "semantic-status/", projects.semantic_status, "semantic-status"),
    page(POST, "look-alikes/", editing.alike, "look-alikes"),
    page(POST, "selected/archive/", actions.archive, "archive-selected"),
    page(POST, "selected/restore/", actions.restore, "restore-selected"),
    page(POST, "selected/delete/", actions.delete, "delete-selected"),
    page(POST, "selected/importance/", actions.set_importance_of_selected, "importance-selected"),
    page(POST, "selected/paths/", actions.set_paths_of_selected, "paths-selected"),
    page(GET, "selected/matching/", listing.all_matching, "all-matching"),
    page(POST, "memories/<str:ref>/move/", history.move, "move-memory"),
    page(
        POST,
        "memories/<str:ref>/restore-version/<int:version>/over/<int:current>/",
        history.restore_version,
        "restore-memory-version",
    ),
    page(GET, "insights/", insights.show, "insights"),
    page(GET, "activity/", activity.tab, "activity"),
    page(GET, "activity/<uuid:batch>/", activity.batch),
    page(POST, "undo/<str:batch>/", feedback.undo_batch, "undo"),
    page(FORM, "import/", transfer.import_page, "import"),
    page(GET, "export/", transfer.export_file, "export"),
    page(FORM, "instructions/", file_editing.instructions, "instructions"),
    # The organization has these pages because it has one file: its instructions.
    page(GET, "knowledge/file/<path:path>", viewing.show, "file"),
    page(GET, "knowledge/download/<path:path>", viewing.download, "download-file"),
    page(FORM, "knowledge/edit/<path:path>", file_editing.edit, "edit-file"),
    page(GET, "knowledge/history/<path:path>", viewing.history, "file-history"),
    page(
        POST,
        "knowledge/restore-version/<int:version>/<path:path>",
        file_editing.restore_version,
        "restore-version",
    ),
    page(FORM, "knowledge/erase/<path:path>", file_editing.erase, "erase-file"),
    page(GET, "review/", queue.tab, "review"),
    page(GET, "review/count/", queue.count, "review-count"),
    page(POST, "review/decide/<str:verdict>/", deciding.decide, "review-decide"),
]

in_project: list[URLPattern] = [
    page(GET, "", listing.memory_tab, "list"),
    page(POST, "memories/clear-auto/", actions.clear, "clear-auto", only_learned=True),
    page(FORM, "memories/<str:ref>/approve/", actions.approve, "approve"),
    page(POST, "selected/approve/", actions.approve_selected, "approve-selected"),
    page(POST, "selected/move/", actions.move_selected, "move-selected"),
    page(POST, "notes/archive/", listing.archive_matching_notes, "archive-notes"),
    page(GET, "notes/sent/", listing.where_sent, "notes-sent"),
    page(FORM, "context/", file_editing.project_context, "context"),
    page(GET, "knowledge/", viewing.tab, "knowledge"),
    page(FORM, "knowledge/new/", file_editing.new_file, "new-file"),
    page(POST, "knowledge/upload/", file_editing.upload, "upload-document"),
    page(FORM, "knowledge/delete-map/<str:repo>/", file_editing.delete_map, "delete-map"),
    page(POST, "knowledge/delete/<path:path>", file_editing.delete, "delete-file"),
    page(POST, "knowledge/restore/<path:path>", file_editing.restore, "restore-file"),
    page(POST, "knowledge/rules-source/<path:path>", file_editing.switch_rules_source, "rules-source"),
    page(FORM, "briefing/", preview.show, "briefing"),
    page(GET, "briefing/runs/", receipts.list_runs, "runs"),
    page(GET, "briefing/runs/<str:ref>/", receipts.show, "receipt"),
    page(GET, "briefing/runs/<str:ref>/briefing/", receipts.show, "run-briefing", in_full=True),
    page(GET, "findings/", findings.tab, "findings"),
    page(FORM, "findings/new/", findings.report, "report-finding"),
    page(POST, "findings/<str:ref>/", findings.decide),
    page(POST, "findings/<str:ref>/intended/", findings.decide, next_page="finding-correction"),
    page(POST, "findings/<str:ref>/bug/", findings.decide, next_page="finding-rule"),
    page(FORM, "findings/<str:ref>/correction/", findings.save_correction, "finding-correction"),
    page(FORM, "findings/<str:ref>/rule/", findings.add_rule, "finding-rule"),
    page(POST, "findings/<str:ref>/delete/", findings.delete),
    page(FORM, "findings/<str:ref>/erase/", findings.erase),
    page(GET, "first-steps/", connect.first_steps_status, "first-steps"),
    page(FORM, "connect/", connect.show, "connect"),
    page(GET, "connect/status/", connect.status, "connect-status"),
    page(FORM, "settings/", projects.edit_settings, "settings"),
]

in_organization: list[URLPattern] = [
    page(GET, "", projects.overview, "projects"),
    page(GET, "projects/waiting/", projects.waiting, "waiting-reviews"),
    page(POST, "shared-facts/<slug:fact>/", projects.share, "share-fact"),
    page(GET, "memory/", listing.memory_tab, "list"),
    page(FORM, "projects/new/", projects.new_project, "new-project"),
    page(FORM, "settings/memory/", projects.edit_settings, "settings"),
]

urlpatterns = [
    path("client", connect.client_package),
    path("client/<str:name>", connect.client_package, name="client-wheel"),
    path("o/<slug:org>/p/<slug:project>/", include(in_project + in_both)),
    path("o/<slug:org>/", include(in_organization + in_both)),
]

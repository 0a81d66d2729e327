from django.urls import URLPattern, path

from memory.web.files import actions, editing, history, tree, uploading, viewing

# The organization has one file, its instructions.
in_both: list[URLPattern] = [
    path("knowledge/file/<path:path>", viewing.show, name="file"),
    path("knowledge/download/<path:path>", viewing.download, name="download-file"),
    path("knowledge/edit/<path:path>", editing.edit, name="edit-file"),
    path("knowledge/history/<path:path>", history.show, name="file-history"),
    path("knowledge/restore-version/<int:version>/<path:path>", history.restore, name="restore-version"),
    path("knowledge/erase/<path:path>", actions.erase, name="erase-file"),
]

in_project: list[URLPattern] = [
    path("knowledge/", tree.page, name="knowledge"),
    path("knowledge/new/", editing.new_file, name="new-file"),
    path("knowledge/upload/", uploading.upload, name="upload-document"),
    path("knowledge/delete-map/<str:repo>/", actions.delete_map, name="delete-map"),
    path("knowledge/delete/<path:path>", actions.delete, name="delete-file"),
    path("knowledge/restore/<path:path>", actions.restore, name="restore-file"),
    path("knowledge/rules-source/<path:path>", actions.switch_rules_source, name="rules-source"),
]

from django.urls import URLPattern, include, path

from memory.web import briefing, importing, settings, standing_files

app_name = "memory"

# Pages that a project and the organization both have.
in_both: list[URLPattern] = [
    path("import/", importing.page, name="import"),
    path("instructions/", standing_files.instructions, name="instructions"),
]

in_project: list[URLPattern] = [
    path("context/", standing_files.context, name="context"),
    path("briefing/", briefing.show, name="briefing"),
    path("settings/", settings.edit, name="settings"),
]

in_organization: list[URLPattern] = [
    path("projects/new/", settings.new_project, name="new-project"),
    path("settings/memory/", settings.edit, name="settings"),
]

urlpatterns = [
    path("o/<slug:org>/p/<slug:project>/", include(in_project + in_both)),
    path("o/<slug:org>/", include(in_organization + in_both)),
]

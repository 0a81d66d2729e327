from django.urls import URLPattern, include, path

app_name = "memory"

# Pages that a project and the organization both have.
in_both: list[URLPattern] = []

in_project: list[URLPattern] = []

in_organization: list[URLPattern] = []

urlpatterns = [
    path("o/<slug:org>/p/<slug:project>/", include(in_project + in_both)),
    path("o/<slug:org>/", include(in_organization + in_both)),
]

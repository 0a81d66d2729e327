from allauth.account import views as allauth
from django.urls import URLPattern, URLResolver, include, path, reverse_lazy

from accounts.setup import needs_setup
from accounts.web import entrance, keys, members, organizations

_in_organization = [
    path("settings/", organizations.settings, name="settings"),
    path("members/", members.index, name="members"),
    path("members/invite/", members.invite, name="invite"),
    path("members/<int:member_id>/role/", members.role, name="role"),
    path("members/<int:member_id>/remove/", members.remove, name="remove-member"),
    path("invitations/<uuid:invitation_id>/withdraw/", members.withdraw, name="withdraw"),
    path("keys/", keys.index, name="keys"),
    path("keys/new/", keys.new, name="new-key"),
    path("keys/<uuid:key_id>/revoke/", keys.revoke, name="revoke-key"),
]

_pages: list[URLPattern | URLResolver] = [
    path("setup/<str:token>/", entrance.setup, name="setup"),
    path("join/<str:token>/", entrance.join, name="join"),
    path("organizations/", organizations.organizations, name="organizations"),
    path("organizations/new/", organizations.new_organization, name="new-organization"),
    path("o/<slug:org>/", include(_in_organization)),
]

# allauth's other pages stay unmounted: sign-up is closed, and the rest need a mail server.
urlpatterns = [
    path("", organizations.home, name="home"),
    path(
        "login/", allauth.LoginView.as_view(extra_context={"needs_setup": needs_setup}), name="account_login"
    ),
    path("logout/", allauth.LogoutView.as_view(), name="account_logout"),
    path(
        "password/",
        allauth.PasswordChangeView.as_view(success_url=reverse_lazy("home")),
        name="account_change_password",
    ),
    path("", include((_pages, "accounts"))),
]

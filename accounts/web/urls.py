"""The URLs of the pages for accounts, organizations, members and keys."""

from allauth.account import views as allauth
from django.urls import URLPattern, URLResolver, include, path

from accounts import mail
from accounts.setup import needs_setup
from accounts.web import account, joining, keys, members, organizations, single_sign_on
from accounts.web.pages import FORM, GET, POST, organization_page

_in_organization = [
    organization_page(FORM, "settings/", organizations.settings, "settings"),
    organization_page(POST, "digest/on/", organizations.choose_digest, "digest-on", wanted=True),
    organization_page(POST, "digest/off/", organizations.choose_digest, "digest-off", wanted=False),
    organization_page(FORM, "delete/", organizations.delete, "delete-organization"),
    organization_page(FORM, "p/<slug:project>/delete-project/", organizations.delete, "delete-project"),
    organization_page(GET, "members/", members.index, "members"),
    organization_page(FORM, "members/invite/", members.invite, "invite"),
    organization_page(FORM, "members/<int:member_id>/role/", members.role, "role"),
    organization_page(FORM, "members/<int:member_id>/remove/", members.remove, "remove-member"),
    organization_page(POST, "invitations/<uuid:invitation_id>/withdraw/", members.withdraw, "withdraw"),
    organization_page(GET, "keys/", keys.index, "keys"),
    organization_page(FORM, "keys/new/", keys.new, "new-key"),
    organization_page(FORM, "keys/<uuid:key_id>/revoke/", keys.revoke, "revoke-key"),
]

_pages: list[URLPattern | URLResolver] = [
    path("setup/<str:token>/", joining.setup, name="setup"),
    path("join/<str:token>/", joining.join, name="join"),
    path("password/forgotten/", account.forgotten_password, name="forgotten-password"),
    path("password/reset/<int:user_id>/<str:token>/", account.reset_password, name="reset-password"),
    path("digest/stop/<str:token>/", organizations.stop_digest, name="stop-digest"),
    path("login/sso/", single_sign_on.step, {"returning": False}, name="sso"),
    path("login/sso/callback/", single_sign_on.step, {"returning": True}, name="sso-callback"),
    path("login/sso/confirm/", single_sign_on.confirm, name="sso-confirm"),
    path("profile/", account.profile, name="profile"),
    path("invitations/<uuid:invitation_id>/accept/", joining.accept, name="accept"),
    path("organizations/", organizations.organizations, name="organizations"),
    path("organizations/new/", organizations.new_organization, name="new-organization"),
    path("o/<slug:org>/", include(_in_organization)),
]

_login_context = {
    "needs_setup": needs_setup,
    "sends_mail": mail.is_set_up,
    "provider_name": single_sign_on.provider_name,
}

# allauth's other pages stay unmounted: sign-up is closed, and an account's address never changes.
urlpatterns = [
    path("", organizations.home, name="home"),
    path("login/", allauth.LoginView.as_view(extra_context=_login_context), name="account_login"),
    path("logout/", allauth.LogoutView.as_view(), name="account_logout"),
    path("password/", account.change_password, name="account_change_password"),
    path("", include((_pages, "accounts"))),
]

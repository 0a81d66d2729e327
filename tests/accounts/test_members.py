from datetime import timedelta
from functools import partial

import pytest
from django.utils import timezone

from accounts import invitations, keys, members
from accounts.actor import Door
from accounts.models import Invitation, Membership, User
from memory.common.refusals import Duplicate, Forbidden, Invalid, NotFound, Unauthorized
from tests.accounts.helpers import member_id, race
from tests.factories import PASSWORD, make_key_actor, make_person, make_token


def invite(admin, email="new@example.com", role="member"):
    return invitations.invite(admin, email=email, role=role)[1]


def test_the_last_admin_can_neither_leave_nor_step_down(admin, member):
    with pytest.raises(Invalid, match="only admin"):
        members.remove_member(admin, member_id(admin))
    with pytest.raises(Invalid, match="only admin"):
        members.change_role(admin, member_id(admin), role="reviewer")
    members.change_role(admin, member_id(member), role="admin")
    members.remove_member(admin, member_id(admin))
    assert Membership.objects.get().user == member.user


@pytest.mark.parametrize("action", [members.remove_member, partial(members.change_role, role="member")])
def test_admins_who_all_go_at_once_leave_one(transactional_db, organization, action):
    admins = [make_person(organization, "admin") for _ in range(6)]
    assert race(*(partial(action, admin, member_id(admin)) for admin in admins)) == 5
    assert Membership.objects.filter(role="admin").count() == 1


def test_a_request_begun_as_admin_is_judged_by_the_role_now(admin, organization, member):
    former = make_person(organization, "admin")
    members.change_role(admin, member_id(former), role="member")
    for action in (
        lambda: members.change_role(former, member_id(former), role="admin"),
        lambda: members.remove_member(former, member_id(member)),
        lambda: invite(former),
        lambda: make_token(former),
    ):
        with pytest.raises(Forbidden):
            action()


def test_a_key_manages_no_members(admin, member):
    with pytest.raises(Forbidden):
        members.remove_member(make_key_actor(admin), member_id(member))


def test_a_leavers_keys_stay_dead_but_service_keys_live(admin, organization):
    leaver = make_person(organization, "admin")
    own = make_token(leaver)
    _, service = keys.create_key(leaver, name="CI", project=None, service=True)
    members.remove_member(admin, member_id(leaver))
    invitations.accept(leaver.user, invite(admin, leaver.user.email))
    with pytest.raises(Unauthorized, match="revoked"):
        keys.authenticate(f"Bearer {own}", Door.REST)
    assert keys.authenticate(f"Bearer {service}", Door.REST).organization == organization


def test_an_invitation_works_once(transactional_db, admin):
    token = invite(admin, role="reviewer")
    assert race(*[partial(invitations.accept_as_new_user, token, password=PASSWORD, name="")] * 4) == 1
    assert Membership.objects.get(user__email="new@example.com").role == "reviewer"


def test_an_invitation_is_for_its_address_alone(admin, outsider):
    token = invite(admin)
    with pytest.raises(Forbidden):
        invitations.accept(outsider.user, token)
    assert invitations.get_invitation(token).email == "new@example.com"


def test_an_invitation_cannot_set_the_password_of_an_existing_account(client, admin, outsider):
    token = invite(admin, outsider.user.email.upper())
    assert client.post(f"/join/{token}/", {"password": "another long passphrase"}).status_code == 400
    assert User.objects.get(pk=outsider.user.pk).check_password(PASSWORD)
    assert invitations.accept(outsider.user, token).organization == admin.organization


def test_a_member_is_not_invited_again(admin, member):
    with pytest.raises(Duplicate):
        invite(admin, member.user.email)


@pytest.mark.parametrize(
    "end",
    [
        lambda admin, inviter: Invitation.objects.update(expires_at=timezone.now() - timedelta(seconds=1)),
        lambda admin, inviter: invitations.withdraw_invitation(admin, Invitation.objects.get().pk),
        lambda admin, inviter: invite(admin),
        lambda admin, inviter: members.change_role(admin, member_id(inviter), role="reviewer"),
        lambda admin, inviter: members.remove_member(admin, member_id(inviter)),
    ],
    ids=["expired", "withdrawn", "replaced", "inviter demoted", "inviter removed"],
)
def test_an_invitation_ends(admin, organization, end):
    inviter = make_person(organization, "admin")
    token = invite(inviter)
    end(admin, inviter)
    with pytest.raises(NotFound):
        invitations.accept_as_new_user(token, password=PASSWORD, name="")

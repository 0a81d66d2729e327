"""The mail that the server sends, where it has a mail server."""

import logging
from concurrent.futures import ThreadPoolExecutor

from django.conf import settings
from django.core.mail import EmailMessage
from django.template.loader import render_to_string

logger = logging.getLogger(__name__)

# For mail that a reply must not wait for. Its thread starts at the first use, so after the workers fork.
background = ThreadPoolExecutor(1, thread_name_prefix="mail")


def is_set_up() -> bool:
    return bool(settings.MAIL_SERVER)


def send(to: str, subject: str, template: str, *, stop_link: str = "", **context: object) -> bool:
    """Whether the mail server took the message. Mail that recurs has a `stop_link`, which takes a POST."""
    body = render_to_string(f"accounts/mail/{template}.txt", {"stop_link": stop_link, **context})
    recurring = {
        "List-Unsubscribe": f"<{stop_link}>",
        "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
        "Auto-Submitted": "auto-generated",
    }
    try:
        EmailMessage(subject, body, to=[to], headers=recurring if stop_link else None).send()
    except UnicodeError:
        # Not the error itself, which quotes the whole text: that may be the mail server's password.
        logger.error("Mail could not be sent: an address, or the mail server's login, is not plain ASCII.")
        return False
    # SMTP's errors are OSErrors. A ValueError is an address or header that is not valid.
    except (OSError, ValueError) as error:
        logger.error("Mail could not be sent: %r", error)
        return False
    return True

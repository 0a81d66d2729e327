"""The mail that the server sends, where it has a mail server."""

import logging
from concurrent.futures import ThreadPoolExecutor

from django.conf import settings
from django.core.mail import EmailMessage
from django.template.loader import render_to_string

logger = logging.getLogger(__name__)

# Sends mail that a response must not wait for. The thread starts on first use, after the workers fork.
background = ThreadPoolExecutor(1, thread_name_prefix="mail")


def is_set_up() -> bool:
    return bool(settings.MAIL_SERVER)


def send(to: str, subject: str, template: str, *, stop_link: str = "", **context: object) -> bool:
    """Returns whether the mail server accepted the message. `stop_link` is the unsubscribe link, if any."""
    body = render_to_string(f"accounts/mail/{template}.txt", {"stop_link": stop_link, **context})
    recurring = {
        "List-Unsubscribe": f"<{stop_link}>",
        "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
        "Auto-Submitted": "auto-generated",
    }
    try:
        EmailMessage(subject, body, to=[to], headers=recurring if stop_link else None).send()
    except UnicodeError:
        # The error is not logged, because it quotes the text, which may be the mail server's password.
        logger.error("Mail could not be sent: an address, or the mail server's login, is not plain ASCII.")
        return False
    # SMTP's errors are OSErrors. A ValueError is an address or header that is not valid.
    except (OSError, ValueError) as error:
        logger.error("Mail could not be sent: %r", error)
        return False
    return True

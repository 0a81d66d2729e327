"""A mail server on loopback that takes mail only after STARTTLS and a login."""

import email
import ssl
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from queue import Queue
from types import SimpleNamespace
from urllib.parse import quote

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from tests.postgres import free_port

USER, PASSWORD = "carryover@example.com", "p@ss/word: 100%+#?"


class Inbox(Queue):
    async def handle_DATA(self, server, session, envelope):
        self.put(email.message_from_bytes(envelope.content))
        return "250 OK"


@contextmanager
def mail_server(folder):
    """Gives its `url`, its `inbox`, and the `certificate` that a client has to trust."""
    certificate, key = _self_signed(folder)
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    tls.load_cert_chain(certificate, key)
    inbox = Inbox()
    smtp = Controller(
        inbox,
        "127.0.0.1",
        free_port(),
        server_hostname="localhost",
        ready_timeout=60,
        tls_context=tls,
        require_starttls=True,
        auth_required=True,
        authenticator=_check_login,
    )
    smtp.start()
    url = f"smtp+tls://{quote(USER, safe='')}:{quote(PASSWORD, safe='')}@127.0.0.1:{smtp.port}"
    try:
        yield SimpleNamespace(url=url, inbox=inbox, certificate=str(certificate))
    finally:
        smtp.stop()


def _check_login(server, session, envelope, mechanism, sent):
    return AuthResult(success=tuple(sent) == (USER.encode(), PASSWORD.encode()), handled=False)


def _self_signed(folder):
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name.from_rfc4514_string("CN=Mail server for tests")
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(1))
        .add_extension(x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem, paths = serialization.Encoding.PEM, (folder / "certificate.pem", folder / "key.pem")
    paths[0].write_bytes(certificate.public_bytes(pem))
    paths[1].write_bytes(
        key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    )
    return paths

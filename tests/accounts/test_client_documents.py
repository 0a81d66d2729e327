"""Clients whose id is a document's address. The only host in these tests is a mock on loopback."""

import json
import ssl
import threading
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer
from ipaddress import ip_address

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat
from django.core.exceptions import ImproperlyConfigured

from config.environment import client_document_hosts
from tests.accounts.oauth_client import CALLBACK, OAuthClient, call_tool, register


def certificate_and_key():
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name, hour = x509.Name.from_rfc4514_string("CN=mock"), timedelta(hours=1)
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - hour, now + hour)
        .add_extension(x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))]), critical=False)
        .sign(key, hashes.SHA256())
    )
    private = key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
    return certificate.public_bytes(Encoding.PEM) + private


class Documents(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.fetched.append(self.path)
        self.send_response(302 if self.path == "/moved.json" else 200)
        self.send_header("Location", "/client.json")
        self.end_headers()
        described = {
            "client_id": f"{self.server.url}/client.json",
            "client_name": "Published editor",
            "redirect_uris": [CALLBACK],
            "grant_types": ["authorization_code", "refresh_token"],
        }
        self.wfile.write(json.dumps(described).encode())


@pytest.fixture
def host(tmp_path, monkeypatch, settings):
    pem = tmp_path / "mock.pem"
    pem.write_bytes(certificate_and_key())
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(pem))
    monkeypatch.setenv("no_proxy", "*")
    settings.IDP_OIDC_CIMD_ENABLED, settings.IDP_OIDC_CIMD_ALLOWED_HOSTS = True, ["127.0.0.1"]
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(pem)
    with HTTPServer(("127.0.0.1", 0), Documents) as server:
        server.socket = tls.wrap_socket(server.socket, server_side=True)
        server.url, server.fetched = f"https://127.0.0.1:{server.server_port}", []
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def editor(host, client_of, member, project):
    return OAuthClient(f"{host.url}/client.json", client_of(member), project)


def test_a_published_client_is_fetched_once_and_stops_when_its_host_leaves_the_list(settings, host, editor):
    page = editor.page().text
    assert "Published editor" in page
    assert "Unverified" not in page
    tokens = editor.refresh(editor.log_in())
    assert call_tool(tokens["access_token"]).status_code == 200
    assert host.fetched == ["/client.json"]
    settings.IDP_OIDC_CIMD_ALLOWED_HOSTS = []
    assert editor.refresh(tokens)["error"] == "invalid_client"
    assert editor.page().status_code == 400


def test_nothing_is_fetched_from_a_host_off_the_list_or_for_a_stranger(settings, host, editor):
    assert editor.redeem("guessed")["error"] == "invalid_grant"
    settings.IDP_OIDC_CIMD_ALLOWED_HOSTS = ["localhost"]
    assert "CARRYOVER_OAUTH_CLIENT_HOSTS" in editor.page().text
    assert host.fetched == []


def test_a_client_whose_host_is_off_the_list_is_led_to_register(settings, client, host, editor):
    settings.IDP_OIDC_CIMD_ALLOWED_HOSTS = ["localhost"]
    offered = client.get("/.well-known/oauth-authorization-server").json()
    # MCP tells a client to register only if the server does not offer documents.
    if not offered["client_id_metadata_document_supported"]:
        editor.client_id = register().json()["client_id"]
    assert call_tool(editor.log_in()["access_token"]).status_code == 200
    assert host.fetched == []


@pytest.mark.parametrize("path", ["/moved.json", "/of-another-client.json"])
def test_a_document_must_be_at_its_own_address(host, editor, path):
    editor.client_id = host.url + path
    assert "could not be fetched" in editor.page().text
    assert host.fetched == [path]


def test_the_list_takes_host_names_only(monkeypatch):
    monkeypatch.setenv("CARRYOVER_OAUTH_CLIENT_HOSTS", "One.example, two.example")
    assert client_document_hosts() == ["one.example", "two.example"]
    for wrong in ("*", "https://one.example"):
        monkeypatch.setenv("CARRYOVER_OAUTH_CLIENT_HOSTS", wrong)
        with pytest.raises(ImproperlyConfigured, match="host names"):
            client_document_hosts()

"""A small OpenID provider on loopback, which logs in whoever `claims` describes."""

import base64
import hashlib
import json
import secrets
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

import jwt
from cryptography.hazmat.primitives.asymmetric import rsa

CLIENT_ID = "carryover"
CLIENT_SECRET = "a client secret for tests, long enough to sign with"
KEY, UNPUBLISHED_KEY = (rsa.generate_private_key(65537, 2048) for _ in range(2))


class IdentityProvider(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        # Where it is set, the user info has this instead of the ID token's claims.
        self.user_info = None
        self.signing = (KEY, "RS256", {"kid": "first"})
        self.claims, self.grants, self.down = {}, {}, False


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        provider, address = self.server, urlsplit(self.path)
        if provider.down:
            self._reply({}, 503)
        elif address.path == "/authorize":
            asked, code = dict(parse_qsl(address.query)), secrets.token_hex()
            provider.grants[code] = asked
            back = f"{asked['redirect_uri']}?{urlencode({'code': code, 'state': asked['state']})}"
            self._reply({}, 302, Location=back)
        elif address.path == "/userinfo":
            self._reply({"sub": "1", **(provider.user_info or provider.claims)})
        elif address.path == "/keys":
            key = jwt.algorithms.RSAAlgorithm.to_jwk(KEY.public_key(), as_dict=True)
            self._reply({"keys": [key | {"kid": "first"}]})
        else:
            endpoints = {"authorization": "authorize", "token": "token", "userinfo": "userinfo"}
            found = {f"{name}_endpoint": f"{provider.url}/{path}" for name, path in endpoints.items()}
            self._reply({"issuer": provider.url, "jwks_uri": f"{provider.url}/keys", **found})

    def do_POST(self):
        sent = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        asked = self.server.grants.pop(sent["code"])
        digest = hashlib.sha256(sent["code_verifier"].encode()).digest()
        assert base64.urlsafe_b64encode(digest).decode().rstrip("=") == asked["code_challenge"]
        assert (sent["client_secret"], sent["redirect_uri"]) == (CLIENT_SECRET, asked["redirect_uri"])
        claims = {"iss": self.server.url, "aud": CLIENT_ID, "sub": "1", "exp": int(time.time()) + 600}
        id_token = jwt.encode(claims | self.server.claims, *self.server.signing)
        self._reply({"access_token": secrets.token_hex(), "token_type": "Bearer", "id_token": id_token})

    def _reply(self, body, status=200, **headers):
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass

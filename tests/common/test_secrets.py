import hashlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memory.common.secrets import find_secrets, redact


def noise(length):
    return ("q7Zk2Rw9Lm4Tb8Vc" * 10)[:length]


def pem(body, *, closed=True):
    label = "RSA PRIVATE" + " KEY-----"
    return f"-----BEGIN {label}\n{body}" + (f"\n-----END {label}" if closed else "")


PASSWORD = "hunter" + "2"
TOKENS = [
    ("Carryover key", "cok_" + noise(43)),
    ("AWS access key", "AKIA" + noise(16).upper()),
    ("GitHub token", "ghp_" + noise(36)),
    ("GitHub token", "github_pat_" + noise(22) + "_" + noise(59)),
    ("GitLab token", "glpat-" + noise(20)),
    ("OpenAI key", "sk-" + noise(48)),
    ("OpenAI key", "sk-proj-" + noise(40) + "_-" + noise(60)),
    ("Anthropic key", "sk-ant-" + "api03-" + noise(95)),
    ("Google API key", "AIza" + noise(35)),
    ("Slack token", "xoxb-" + "1234567890-1234567890-" + noise(24)),
    ("Slack webhook", "https://hooks.slack.com/" + "services/T01234567/B01234567/" + noise(24)),
    ("Stripe key", "sk_live_" + noise(24)),
    ("SendGrid key", "SG." + noise(22) + "." + noise(43)),
    ("npm token", "npm_" + noise(36)),
    ("PyPI token", "pypi-AgE" + noise(80)),
    ("Hugging Face token", "hf_" + noise(34)),
    ("JSON Web Token", "eyJ" + noise(17) + ".eyJ" + noise(30) + "." + noise(43)),
    ("private key", pem(noise(64) + "\n" + noise(10) + "==")),
    ("private key", pem("Proc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,12AB\n\n" + noise(64))),
    ("private key", pem(noise(64)).replace("\n", "\\n")),
    ("private key", pem(noise(64) + "\n" + noise(64), closed=False)),
]
SETTINGS = [
    ("postgres://app:{}@db.internal/app", PASSWORD),
    ("redis://:{}@cache:6379", "p@ss" + "w0rd"),
    ("DB_PASSWORD={}", PASSWORD),
    ("DB_PASSWORD={}", "correct" + "horsebattery"),
    ('export DB_PASS="{}"', "correct horse " + "battery"),
    ("Log in with password: {}.", "Summer" + "2024!"),
    ("**Password:** `{}`", PASSWORD),
    ("AWS_SECRET_ACCESS_KEY={}", noise(20) + "/+" + noise(18)),
    ('{{"apiKey": "{}", "page": 1}}', noise(24)),
    ("client_secret: {}\nport: 80", noise(24)),
    ("SECRET_KEY = '{}'", "k3(!" + noise(30)),
    ("/hook?token={}&page=2", noise(24)),
    ("TOKEN=$BASE/hook?token={}", noise(24)),
    ("MAPS_KEY={}", noise(24)),
    ("curl -H 'Authorization: Bearer {}'", noise(32)),
    ("JWT_SECRET={}", "our-signing-" + "words-v2"),
    ("client_secret: {}", "blue-horse-" + "battery-9"),
    ("token: {}", "blue-horse-" + "battery-9"),
    ("tls password: {}", "orders-db-" + "v2"),
    ("jwt.secret={}", "our-signing-" + "words-v2"),
    ("jwt:\n  secret: {}", "our-signing-" + "words-v2"),
    ("EXTERNAL_SECRET={}", "blue-horse-" + "battery9"),
    ("TLS_SECRET={}", "blue-horse-" + "battery9"),
    ("lifestyle_token: {}", "blue-horse-" + "battery9"),
    ("THEME_LICENSE_KEY={}", "KQZP-WMXR-" + "7741-BHTD"),
    ("EXTERNAL_TOKEN={}", "hGtRwqPzLk-" + "mNbVcXsaQ9"),
    ("THEME_TOKEN={}", "hGtRwqPzLk-" + "mNbVcXsaQ9"),
    ("DB_PASSWORD={}", "Winter-" + "2024.pub"),
    ("passphrase: {}", "blue-horse-" + "ed25519"),
    ("existingSecret: {}", noise(24)),
    ("Design token: {}", "color-" + noise(24)),
    ("API_KEY={}", "x482-193-" + "775-204"),
    ("Encryption key: {}", "AES-" + noise(24)),
    ("Authorization: Basic {}", noise(22) + "=="),
    *(
        (command, value)
        for value in (PASSWORD, "correct" + "horse", "SECRET")
        for command in [
            "mysql -u shop -p{}",
            "Run `mysqldump -h db -u shop -p'{}' shop`.",
            'docker exec db mariadb -e "select 1; select 2" \\\n  -p{} shop',
            "连接用mysql -u shop -p{}即可",
            "mysql --password={} shop",
            "curl -u deploy:{} https://ci.internal",
            "curl -H 'Accept: text/plain' --user \"deploy:{}\" https://ci.internal",
            "Use curl -sSu deploy:{}.",
            "http -a deploy:{} ci.internal",
            "sshpass -p {} ssh -p 2222 deploy@host",
            "docker login -u deploy -p {} registry.internal",
            "mongosh -u shop -p {}",
            "redis-cli -h cache -a {} ping",
            "sqlcmd -U sa -P {}",
            "ldapsearch -D cn=admin -w {}",
            "unzip -P {} dump.zip",
            "keytool -list -storepass {}",
            "openssl pkcs12 -passin pass:{}",
            "smbclient //files/shop -U deploy%{}",
            "htpasswd -bc users deploy {}",
            "CREATE USER shop IDENTIFIED BY '{}';",
            "alter role shop with password '{}';",
        ]
    ),
    ("deploy --db-password {} --force", PASSWORD),
    ("vercel --token {}", noise(24)),
    ("密码：{}", PASSWORD),
    ("密码：{}", "SECRET"),
    ("mysql -u shop -p{}", "secret"),
    ("mysql -u shop -p{}", "12345"),
    ("mysql://shop:{}@db/shop", "SECRET"),
    ("密码：{}", "correct" + "horse"),
    ("数据库密码是{}，不要外传", PASSWORD),
    ("**密碼：** `{}`", PASSWORD),
    ("パスワードは「{}」です", PASSWORD),
    ("비밀번호: {}", PASSWORD),
    ("Пароль: {}", PASSWORD),
    ("Mot de passe : {}", PASSWORD),
    ("Das Passwort ist {}.", PASSWORD),
    ("密钥：{}", noise(24)),
    ("password：{}", PASSWORD),
    ("Password: {}", "4815" + "1623"),
    ("Password: {}", "Blue!" + "horse"),
    ("The password for the staging database is {}.", PASSWORD),
    ("machine ci.internal login deploy password {}", PASSWORD),
]
HARMLESS = [
    "Fixed in 3f786850e387550fdab836ed7e6dc881de23001b",
    "CACHE_KEY=3f786850e387550fdab836ed7e6dc881de23001b",
    "idempotency_key=123e4567-e89b-12d3-a456-426614174000",
    "API_KEY=$TOKEN",
    "API_KEY=${S3_TOKEN}",
    "API_KEY=your-api-key",
    "DB_PASSWORD=<password>",
    "DB_PASSWORD=changeme",
    "OPENAI_API_KEY=\nANTHROPIC_API_KEY=",
    "OPENAI_API_KEY=sk-...",
    "GITHUB_TOKEN=ghp_" + "x" * 36,
    "token: ${{ secrets.S3_TOKEN }}",
    "api_key=os.getenv('S3_KEY')",
    'API_KEY=os.environ["S3_KEY"]',
    "apiKey: process.env.AUTH0_KEY,",
    "password = settings.S3_PASSWORD",
    "max_tokens=4096",
    "MAX_TOKEN=100000000",
    "token: OAuth2Token",
    "PRIVATE_KEY=/etc/ssl/site2.pem",
    "Password: 12-character minimum. The password is in the vault.",
    "password: argon2id",
    "Encryption key: AES-256-GCM",
    "Signing key: ECDSA-P256-SHA256, and ENCRYPTION_KEY=ChaCha20-Poly1305",
    "Private key: id_ed25519",
    "Private key: deploy_key_2024",
    "Token: HS256-signed",
    "Design token: blue500Alpha",
    "existingSecret: ordersMain2",
    "Encryption key: alias/orders-prod-v2",
    "Private key: deploy_ed25519_work and signing key: release2024.p12",
    "Design token: color-slate-700",
    "Theme token: brand-primary-500, or token: spacing-inline-200",
    "existingSecret: orders-db-v2",
    "imagePullSecret: registry-eu1-login and the Kubernetes secret: billing-api-v3",
    "postgres://user:password@localhost/db and https://ci:${TOKEN}@git.internal",
    "http://localhost:3000/@team and ssh://git@host:22/repo",
    "Authorization: Bearer YOUR_ACCESS_TOKEN, as bearer authentication-scheme says",
    "sk-learn-compatible-estimators-and-pipelines",
    pem("..."),
    "docker run -p 8080:80 -u 1000:1000 shop",
    "docker run --name mysql -p3306:3306 mysql:8 and docker run --name mongo -p 27017:27017 mongo",
    "docker login registry.internal && docker compose -p storefront up",
    "mysql -u shop -p storefront",
    'mysql -u shop -p"$DB_PASSWORD" or mysql -p$(cat ~/.db) or mysql -p<password>',
    "find /var/lib/mysql -print",
    "The mysql tests are run by go test -parallel 1",
    "After login run the command cargo test -p storefront",
    "cargo test -p login -p storefront",
    "pytest tests/login -p no:cacheprovider",
    "curl -u deploy:$TOKEN, curl -u user:password or curl -u deploy https://ci.internal",
    "curl https://ci.internal | docker run -i -u deploy:staff shop",
    "docker login --password-stdin, since the --password option is unsafe",
    "The password is in 1Password, under Shop. The password is base64-encoded.",
    "Password: 1Password, in the Shop vault",
    "The password is DB_PASSWORD2 in .env",
    "密码：见 1Password 的 Shop 保险库",
    "密码：1Password 里，密码：Kubernetes Secret，密码：DB_PASSWORD，密码是bcrypt加密的",
    "パスワードは Bitwarden にあります",
    "Passwort: siehe Tresor",
    "mysql -p$SECRET, mysql -p***, curl -u deploy:<SECRET> and 密码：$SECRET",
    "The password is secret. Password: Secret Manager, under Shop",
    "CREATE USER shop IDENTIFIED BY '<password>';",
]


@pytest.mark.parametrize(("kind", "token"), TOKENS, ids=[kind for kind, _ in TOKENS])
def test_a_token_is_named_placed_and_removed(kind, token):
    text = f"第一行\nUse {token} to deploy."
    [secret] = find_secrets(text)
    assert (secret.kind, secret.line, text[secret.start : secret.end]) == (kind, 2, token)
    assert secret.fingerprint == hashlib.sha256(token.encode()).hexdigest()
    assert token not in repr(secret)
    assert redact(text) == ("第一行\nUse [redacted] to deploy.", [secret])


@pytest.mark.parametrize(("form", "value"), SETTINGS, ids=[form for form, _ in SETTINGS])
def test_only_the_value_of_a_setting_is_removed(form, value):
    assert redact(form.format(value))[0] == form.format("[redacted]")


@pytest.mark.parametrize("text", HARMLESS)
def test_harmless_text_passes(text):
    assert find_secrets(text) == []


def test_a_token_in_a_setting_is_one_secret_named_by_its_provider():
    assert [secret.kind for secret in find_secrets("GITHUB_TOKEN=ghp_" + noise(36))] == ["GitHub token"]


def test_an_allowed_value_stays_and_is_not_reported():
    allowed, other = "ghp_" + noise(36), "hf_" + noise(34)
    text, secrets = redact(f"{allowed}\n{other}", {find_secrets(allowed)[0].fingerprint})
    assert text == f"{allowed}\n[redacted]"
    assert [secret.line for secret in secrets] == [2]


FRAGMENTS = st.one_of(
    st.sampled_from([token for _, token in TOKENS]),
    st.sampled_from([form.format(value) for form, value in SETTINGS]),
    st.sampled_from(HARMLESS),
    st.text(max_size=5),
)


@given(st.lists(st.tuples(FRAGMENTS, st.sampled_from([" ", "\n", ", "])), max_size=8))
def test_secrets_come_in_order_and_none_outlives_redaction(parts):
    redacted, secrets = redact("".join(fragment + gap for fragment, gap in parts))
    edges = [edge for secret in secrets for edge in (secret.start, secret.end)]
    assert edges == sorted(edges)
    assert find_secrets(redacted) == []

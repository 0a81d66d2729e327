"""Django's settings. `config.environment` reads the variables that an operator can set."""

import os
from pathlib import Path
from urllib.parse import urlsplit

import django_stubs_ext
from csp.constants import NONE, SELF

from config import environment
from memory.common.limits import FILE_BODY_BYTES, MIB, UPLOAD_FILES

# Lets annotations such as ModelAdmin[Memory] run.
django_stubs_ext.monkeypatch()

# A wheel carries templates/ and static/ inside this package; a checkout has them beside it.
_PACKAGE = Path(__file__).resolve().parent
ASSETS_DIR = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent

DEBUG = False
# Requests already run side by side. NumPy would start a thread for each core, and those spin between calls.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

SECRET_KEY = environment.secret_key()

EMBEDDING_MODEL = os.environ.get("CARRYOVER_EMBEDDING_MODEL", "").strip()
PUBLIC_URL = environment.public_url()
_public = urlsplit(PUBLIC_URL)
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
if _public.hostname:
    ALLOWED_HOSTS.append(f"[{_public.hostname}]" if ":" in _public.hostname else _public.hostname)
    CSRF_TRUSTED_ORIGINS = [f"{_public.scheme}://{_public.netloc}"]
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = _public.scheme == "https"

if _public.scheme == "https":
    # Any caller can send this header, but forging it only skips their own redirect to https.
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = True
    SECURE_SSL_HOST = _public.netloc
    SECURE_REDIRECT_EXEMPT = [r"^healthz$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 60 * 60
    # HSTS for subdomains and HSTS preloading affect the domain's other sites, so they are left to its owner.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
TRUSTED_PROXIES = environment.trusted_proxies(default="127.0.0.1,::1" if PUBLIC_URL else "")
METRICS_TOKEN = os.environ.get("CARRYOVER_METRICS_TOKEN", "").strip()
RATE_LIMIT = environment.whole_number("CARRYOVER_RATE_LIMIT", 1200, ", or 0 for off")
# A project of 5,000 memories takes about 130 MiB with all its indexes. Only what is in use takes memory.
_index_bytes = min(environment.memory_bytes() // 4, 2048 * MIB)
INDEX_BYTES = environment.whole_number("CARRYOVER_INDEX_BYTES", _index_bytes, " (bytes)")

INSTALLED_APPS = [
    "accounts",
    "memory",
    "django.contrib.admin.apps.SimpleAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "allauth",
    "allauth.account",
    "allauth.idp.oidc",
    "django_htmx",
    "lucide",
    "ninja",
    "template_partials",
]

MIDDLEWARE = [
    "config.logs.log_requests",
    "django_htmx.middleware.HtmxMiddleware",
    "django.middleware.security.SecurityMiddleware",
    "config.middleware.skip_page_middleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "config.sent_once.KeepReply",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "config.middleware.FormLimits",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "config.middleware.PageReplies",
    "config.sent_once.ClaimTicket",
]

ROOT_URLCONF = "config.urls"
FORM_RENDERER = "accounts.web.forms.FormRenderer"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": [
                "django.contrib.humanize.templatetags.humanize",
                "memory.templatetags.dashboard",
                "template_partials.templatetags.partials",
            ],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]

DATABASES = {"default": environment.database()}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

# Login lockouts live in the cache, so every worker has to share it.
CACHES: dict[str, dict[str, object]] = {
    "default": {"BACKEND": "django.core.cache.backends.db.DatabaseCache", "LOCATION": "cache"}
}
# A full cache drops live entries, and with them lockouts. Django's default is 300.
CACHES["default"]["OPTIONS"] = {"MAX_ENTRIES": 100_000}

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "home"
ACCOUNT_ADAPTER = "accounts.web.logins.Adapter"
ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_SIGNUP_FIELDS = ["email*", "password1*"]
ACCOUNT_USER_MODEL_USERNAME_FIELD = None
ACCOUNT_EMAIL_VERIFICATION = "none"
LOCKOUT_MINUTES = 5
ACCOUNT_RATE_LIMITS = {
    "login_failed": f"10/m/ip,5/{LOCKOUT_MINUTES}m/key",
    "device_login": "30/10m/ip",
    "device_code_guess": "10/10m/user,30/10m/ip",
    "client_registration": "30/h/ip",
}
PASSWORD_RESET_TIMEOUT = 60 * 60

MAIL_SERVER = environment.mail_server()
globals().update(MAIL_SERVER)
EMAIL_TIMEOUT = 10

OIDC_PROVIDER = environment.oidc_provider()
if OIDC_PROVIDER:
    INSTALLED_APPS += ["allauth.socialaccount", "allauth.socialaccount.providers.openid_connect"]
    SOCIALACCOUNT_ADAPTER = "accounts.web.oidc.Adapter"
    SOCIALACCOUNT_PROVIDERS = {"openid_connect": {"APPS": [OIDC_PROVIDER]}}

# OAuth for /mcp. What a client may do is the person's choice at consent, so there is one scope.
IDP_OIDC_SCOPE_CHOICES = IDP_OIDC_DEFAULT_SCOPES = ["mcp"]
IDP_OIDC_REFRESH_TOKEN_EXPIRES_IN = 90 * 24 * 60 * 60
IDP_OIDC_CIMD_ALLOWED_HOSTS = environment.client_document_hosts()
IDP_OIDC_CIMD_ENABLED = bool(IDP_OIDC_CIMD_ALLOWED_HOSTS)
IDP_OIDC_RATE_LIMITS = {"cimd_fetch": "10/m/ip"}

# `form-action` is left out, because browsers would block the redirect from the consent page to the client.
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "img-src": [SELF, "data:"],
        "base-uri": [NONE],
        "object-src": [NONE],
        "frame-ancestors": [NONE],
    }
}

# This is the largest body that any route takes. Most routes check a smaller limit of their own.
DATA_UPLOAD_MAX_MEMORY_SIZE = FILE_BODY_BYTES
# A larger request gets a temporary file for each upload, which is slow for an import of hundreds of files.
FILE_UPLOAD_MAX_MEMORY_SIZE = 8 * MIB
DATA_UPLOAD_MAX_NUMBER_FILES = UPLOAD_FILES

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS_DIR / "static"]
WHITENOISE_USE_FINDERS = True

TIME_ZONE = "UTC"
USE_I18N = False

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "filters": {"without_stored_text": {"()": "config.logs.WithoutStoredText"}},
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s [%(request_id)s] %(message)s"}},
    "handlers": {
        "stderr": {"class": "logging.StreamHandler", "formatter": "plain", "filters": ["without_stored_text"]}
    },
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "carryover.request": {"level": "INFO"},
        "django": {"handlers": []},
        "django.request": {"level": "ERROR"},
    },
}

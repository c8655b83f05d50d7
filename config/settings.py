import ipaddress
from pathlib import Path
from urllib.parse import urlsplit

import django_stubs_ext
from csp.constants import NONE, SELF

from config import connections, keys, paths, proxies
from config.environment import ROOT, env
from config.limits import *  # noqa: F403
from config.operating import *  # noqa: F403
from config.sign_in import *  # noqa: F403
from web.api.settings import *  # noqa: F403

django_stubs_ext.monkeypatch()

DEBUG = False
SECRET_KEY = keys.secret_key()
ENCRYPTION_KEYS = keys.encryption_keys()

_last_url = paths.LAST_URL.read_text() if paths.LAST_URL.exists() else "http://127.0.0.1:8000"
PUBLIC_URL: str = env.str("MOSTRADOR_PUBLIC_URL", _last_url).rstrip("/")
_public = urlsplit(PUBLIC_URL)
_host = f"[{_public.hostname}]" if ":" in (_public.hostname or "") else _public.hostname or "localhost"
ALLOWED_HOSTS = [_host, "localhost", "127.0.0.1", "[::1]", *env.list("MOSTRADOR_ALLOWED_HOSTS", default=[])]
CSRF_TRUSTED_ORIGINS = [f"{_public.scheme}://{_public.netloc}"]
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = _public.scheme == "https"
SECURE_HSTS_SECONDS = 180 * 24 * 3600
# The proxy that ends TLS redirects to it, and other subdomains and the browsers' preload list are the operator's.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W008", "security.W021"]
TRUSTED_PROXIES: list[str] = proxies.trusted()
OUTBOUND_ALLOW: list[ipaddress.IPv4Network | ipaddress.IPv6Network] = env.list(
    "MOSTRADOR_OUTBOUND_ALLOW", lambda network: ipaddress.ip_network(network, strict=False), default=[]
)

INSTALLED_APPS = [
    "accounts",
    "accounts.audit",
    "accounts.archives",
    "accounts.deletion",
    "tickets",
    "tickets.attachments",
    "tickets.macros",
    "tickets.drafts",
    "tickets.notifications",
    "tickets.search",
    "tickets.satisfaction",
    "tickets.triage",
    "tickets.hours",
    "tickets.sla",
    "tickets.rules",
    "tickets.reports",
    "knowledge",
    "knowledge.sources",
    "agents",
    "agents.jobs",
    "agents.reviews",
    "agents.copilot",
    "agents.bench",
    "agents.asking",
    "integrations.mail",
    "integrations.webhooks",
    "integrations.imports",
    "web",
    "web.branding",
    "web.chat",
    "web.keeping",
    "web.api",
    "demo",
    *env.list("MOSTRADOR_APPS", default=[]),
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "allauth.socialaccount",
    "django_htmx",
    "drf_spectacular",
    "rest_framework",
    "template_partials",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "web.console.languages.in_members_language",
    "django.contrib.messages.middleware.MessageMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
]

ROOT_URLCONF = "config.urls"

_LOADERS = ["django.template.loaders.filesystem.Loader", "django.template.loaders.app_directories.Loader"]
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ROOT / "templates"],
        "OPTIONS": {
            "loaders": [("template_partials.loader.Loader", [("web.templating.loader.Loader", _LOADERS)])],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "img-src": [SELF, "data:"],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
        "object-src": [NONE],
    }
}

STATIC_URL = "/static/"
STATIC_ROOT = Path(env.str("MOSTRADOR_STATIC_DIR", "") or paths.DATA / "static").expanduser().resolve()
STATICFILES_DIRS = [ROOT / "static"]
MEDIA_ROOT = paths.DATA / "media"
STORAGES = {
    "default": connections.file_storage(),
    "staticfiles": {"BACKEND": "web.static_files.Storage"},
}

DATABASES = {"default": connections.app_database(), "owner": connections.owner_database()}
# Some poolers in front of an operator's PostgreSQL lose them.
PREPARED_STATEMENTS: bool = env.bool("MOSTRADOR_DATABASE_PREPARES", connections.EMBEDDED_POSTGRES)
DATABASE_ROUTERS = ["accounts.tenancy.RequireWorkspace"]
MANAGE_APP_ROLE = not env.str("MOSTRADOR_APP_DATABASE_URL", "")
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
# Sign-in throttling lives in the cache, and should outlast a restart of Redis.
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "django_cache",
        # Past this, live entries are dropped. At Django's 300, a few tries of other names would lift a lock.
        "OPTIONS": {"MAX_ENTRIES": 100_000},
    }
}

REDIS_URL = connections.REDIS_URL
CELERY_BROKER_URL = connections.BROKER_URL
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
# Or a worker exits when a failover makes its Redis a replica.
CELERY_BROKER_CHANNEL_ERROR_RETRY = True
# kombu sets none, so a Redis that vanished would hold whoever was sending for as long as TCP kept trying.
CELERY_BROKER_TRANSPORT_OPTIONS = {"socket_timeout": 10, "socket_connect_timeout": 5}
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_WORKER_REDIRECT_STDOUTS = False
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False

globals().update(connections.mail_server())
EMAIL_TIMEOUT = 20
DEFAULT_FROM_EMAIL: str = env.str("MOSTRADOR_EMAIL_FROM", f"mostrador@{_public.hostname}")

# Set by `mostrador up --demo`. Without it the demo's pages are not served, even if its data is there.
DEMO: bool = env.bool("MOSTRADOR_DEMO", False)

DEFAULT_MODEL: str = env.str("MOSTRADOR_MODEL", "")
DEFAULT_MODEL_BASE_URL: str = env.str("MOSTRADOR_MODEL_BASE_URL", "")
DEFAULT_MODEL_PRICES: list[float] = env.list("MOSTRADOR_MODEL_PRICES", cast=float, default=[])

_embedding_model = env.str("MOSTRADOR_EMBEDDING_MODEL", "") or "Xenova/all-MiniLM-L6-v2"
EMBEDDING_MODEL: str = "" if _embedding_model == "none" else _embedding_model
MODELS_DIR = paths.models()

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("es", "Español")]
LOCALE_PATHS = [ROOT / "config/locale"]
TIME_ZONE = "UTC"

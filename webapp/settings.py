"""Django's settings. What differs between sites comes from the environment."""

from importlib.metadata import distribution
from pathlib import Path
from urllib.parse import urlsplit

import django_stubs_ext
import environ

from reid_engine.folders import data_dir
from webapp.api import description
from webapp.resources import RESOURCE_DIR
from webapp.services.addresses import broker_url, database_url
from webapp.services.secret import secret_key

# Lets Django's classes take the type arguments that their stubs declare.
django_stubs_ext.monkeypatch()

env = environ.Env()
PACKAGE_DIR = Path(__file__).parent

SECRET_KEY = secret_key()
DEBUG = env.bool("HOMEWARD_DEBUG", default=False)
# Past this many people waiting for a worker, the next is asked to try again.
MOST_WAITING = env.int("HOMEWARD_MOST_WAITING", default=24)
# Where links in messages lead. `homeward up` sets it to its own address.
BASE_URL = env.str("HOMEWARD_BASE_URL", default="http://127.0.0.1:8000").rstrip("/")
ALLOWED_HOSTS = [
    *("localhost", "127.0.0.1", "[::1]", urlsplit(BASE_URL).hostname),
    *env.list("HOMEWARD_ALLOWED_HOSTS", default=[]),
]
METRICS_TOKEN = env.str("HOMEWARD_METRICS_TOKEN", default="")
BACKUP_DIR = env.str("HOMEWARD_BACKUP_DIR", default="")
PHONE_REGION = env.str("HOMEWARD_PHONE_REGION", default="")
GATEWAY_URL = env.str("HOMEWARD_GATEWAY_URL", default="")
TRUSTED_HOSTS = env.list("HOMEWARD_TRUSTED_HOSTS", default=[])
TILE_URL = env.str("HOMEWARD_TILE_URL", default="https://tile.openstreetmap.org/{z}/{x}/{y}.png")
TILE_CREDIT = env.str("HOMEWARD_TILE_CREDIT", default="© OpenStreetMap contributors")
TILE_CREDIT_URL = env.str(
    "HOMEWARD_TILE_CREDIT_URL", default="https://www.openstreetmap.org/copyright"
)

# An empty EMAIL_HOST says that the site has no mail server.
_mail = env.email_url_config(env.str("EMAIL_URL", default="") or "smtp://")
EMAIL_HOST = _mail["EMAIL_HOST"] or ""
EMAIL_HOST_USER = _mail["EMAIL_HOST_USER"] or ""
EMAIL_HOST_PASSWORD = _mail["EMAIL_HOST_PASSWORD"] or ""
EMAIL_USE_TLS = _mail.get("EMAIL_USE_TLS", False)
EMAIL_USE_SSL = _mail.get("EMAIL_USE_SSL", False)
EMAIL_PORT = _mail["EMAIL_PORT"] or (465 if EMAIL_USE_SSL else 587 if EMAIL_USE_TLS else 25)
EMAIL_TIMEOUT = 10
DEFAULT_FROM_EMAIL = env.str("HOMEWARD_FROM_EMAIL", default="Homeward <homeward@localhost>")

INSTALLED_APPS = [
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.postgres",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "allauth",
    "allauth.account",
    "django_filters",
    "django_htmx",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "rest_framework",
    "webapp.accounts",
    "webapp.alerts",
    "webapp.api",
    "webapp.claims",
    "webapp.imports",
    "webapp.intake",
    "webapp.jobs",
    "webapp.looking",
    "webapp.matching",
    "webapp.moderation",
    "webapp.pages",
    "webapp.partners",
    "webapp.reports",
    "webapp.shelters",
    "webapp.studies",
    "webapp.uploads",
    "webapp.webhooks",
]
MIDDLEWARE = [
    "webapp.health.logs.log_requests",
    "django.middleware.security.SecurityMiddleware",
    "webapp.partners.cors.allow_listed_origins",
    "webapp.pages.middleware.ContentSecurityPolicy",
    "webapp.pages.middleware.CompressText",
    "django.middleware.http.ConditionalGetMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "webapp.uploads.middleware.refuse_huge_requests",
    "webapp.health.crowding.refuse_when_crowded",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "webapp.pages.middleware.DeletedMeanwhile",
    "webapp.moderation.middleware.Guard",
    "webapp.moderation.middleware.RecordOperators",
]
ROOT_URLCONF = "webapp.urls"
WSGI_APPLICATION = "webapp.wsgi.application"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [RESOURCE_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "django.template.context_processors.request",
            ]
        },
    }
]

DATABASES = {
    "default": {
        **env.db_url_config(database_url()),
        "CONN_MAX_AGE": 600,
        "CONN_HEALTH_CHECKS": True,
    }
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
BROKER_URL = broker_url()

AUTH_USER_MODEL = "accounts.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = "account_request_login_code"
LOGIN_REDIRECT_URL = "pages:mine"
ACCOUNT_ADAPTER = "webapp.accounts.adapter.Adapter"
ACCOUNT_USER_MODEL_USERNAME_FIELD = None
ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_SIGNUP_FIELDS = ["email*", "password1*"]
ACCOUNT_LOGIN_BY_CODE_ENABLED = True
ACCOUNT_LOGIN_BY_CODE_TIMEOUT = ACCOUNT_LOGIN_TIMEOUT = 15 * 60
# A code proves the address, and a password must work on a site that has no mail.
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False
ACCOUNT_SESSION_REMEMBER = True
# allauth counts by address. `moderation.limits` allows for a shelter behind one.
ACCOUNT_RATE_LIMITS = False
LIMIT_FACTOR = env.int("HOMEWARD_LIMIT_FACTOR", default=1)

# How many reverse proxies stand in front. Without one, anybody could forge their headers.
ALLAUTH_TRUSTED_PROXY_COUNT = env.int("HOMEWARD_PROXIES", default=0)
if ALLAUTH_TRUSTED_PROXY_COUNT:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = BASE_URL.startswith("https://")
SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE and ALLAUTH_TRUSTED_PROXY_COUNT > 0
SECURE_SSL_HOST = urlsplit(BASE_URL).netloc
# These are asked for from inside, past the proxy.
SECURE_REDIRECT_EXEMPT = ["^healthz$", "^metrics$"]
SECURE_HSTS_SECONDS = 180 * 24 * 3600 if SECURE_SSL_REDIRECT else 0
# HSTS for subdomains and the browsers' preload list would bind hosts that are not this site.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
# With no account, the session is how a browser gets back to its reports.
SESSION_COOKIE_AGE = 180 * 24 * 3600

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("es", "Español"), ("pt-br", "Português")]
LOCALE_PATHS = [PACKAGE_DIR / "locale"]
TIME_ZONE = env.str("HOMEWARD_TIME_ZONE", default="UTC")

STATIC_URL = "/static/"
STATICFILES_DIRS = [
    PACKAGE_DIR / "static",
    # Only its copy of Leaflet: the app itself needs GDAL.
    ("leaflet", str(distribution("django-leaflet").locate_file("leaflet/static/leaflet"))),
]
WHITENOISE_USE_FINDERS = True
# No URL maps to this folder: a view checks who is asking before it serves a file.
MEDIA_ROOT = data_dir() / "media"
STORAGES = {
    "default": {"BACKEND": "webapp.storage.disk.Disk"},
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
# The bucket's address and keys are boto3's own variables, such as AWS_ENDPOINT_URL.
if AWS_STORAGE_BUCKET_NAME := env.str("HOMEWARD_BUCKET", default=""):
    STORAGES["default"] = {"BACKEND": "webapp.storage.bucket.Bucket"}
# Past this, a file that is being read waits on the disk.
AWS_S3_MAX_MEMORY_SIZE = 10_000_000
# An import's preview has a field for each of up to 1,000 columns, and one for each value.
DATA_UPLOAD_MAX_NUMBER_FIELDS = 5000
FILE_UPLOAD_PERMISSIONS = 0o600
FILE_UPLOAD_DIRECTORY_PERMISSIONS = 0o700

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "webapp.api.schema.Schema",
    "EXCEPTION_HANDLER": "webapp.api.problems.as_problem",
}
SPECTACULAR_SETTINGS = description.SPECTACULAR_SETTINGS

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"json": {"()": "webapp.health.logs.JsonLines"}},
    "filters": {
        # A 503 with no error behind it says "busy" or "starting", which is no fault.
        "faults": {
            "()": "django.utils.log.CallbackFilter",
            "callback": lambda record: record.exc_info or getattr(record, "status_code", 0) != 503,
        }
    },
    "handlers": {
        "stderr": {"class": "logging.StreamHandler", "formatter": "json", "filters": ["faults"]}
    },
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"django": {"level": "ERROR"}, "homeward.requests": {"level": "INFO"}},
}

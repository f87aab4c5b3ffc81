"""Django's settings, driven by the environment. docs/settings.md lists the variables."""

import os
from pathlib import Path

import environ
import platformdirs

from mdpsite import __version__
from mdpsite.frontend import IS_CHECKOUT, REPOSITORY_ROOT
from mdpsite.server.database import build_database_settings
from mdpsite.server.environment import read_number, read_solver_limits
from mdpsite.server.headers import add_asset_cache_headers
from mdpsite.server.logs import DuplicateFilter, filter_request_record
from mdpsite.server.secret_key import load_or_create_secret_key

env = environ.Env()

DATA_DIRECTORY = Path(
    env.str("MDPBOARD_DATA", "") or platformdirs.user_data_dir("mdpboard", appauthor=False)
).expanduser()
DATA_DIRECTORY.mkdir(mode=0o700, parents=True, exist_ok=True)

DEBUG = env.bool("MDPBOARD_DEBUG", False)
SECRET_KEY = env.str("MDPBOARD_SECRET_KEY", "") or load_or_create_secret_key(DATA_DIRECTORY)
# A lecturer's laptop can have any host name or address. DNS rebinding gains nothing, because the
# app has no cookies or other ambient credentials.
ALLOWED_HOSTS = env.list("MDPBOARD_HOSTS", default=["*"])

# Set behind a TLS proxy. Enables the redirect to HTTPS, and HSTS.
HTTPS = env.bool("MDPBOARD_HTTPS", False)
SECURE_SSL_REDIRECT = HTTPS
# Trusted from any peer, such as a tunnel: a forged value affects only the client that sends it.
SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
SECURE_REDIRECT_EXEMPT = ["^api/health/$"]
# A peer that is trusted to report client addresses can also bypass the rate limits.
TRUSTED_PROXIES = env.str("FORWARDED_ALLOW_IPS", "127.0.0.1" if HTTPS else "")
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if HTTPS else 0
SECURE_HSTS_INCLUDE_SUBDOMAINS = HTTPS
# Over plain HTTP, browsers ignore this header and log an error about it.
SECURE_CROSS_ORIGIN_OPENER_POLICY = "same-origin" if HTTPS else None
# A diagram's URL grants read access, so it must not leak through the Referer header.
SECURE_REFERRER_POLICY = "no-referrer"
SILENCED_SYSTEM_CHECKS = [
    "security.W003",  # No CSRF middleware: the app uses no cookies.
    "security.W021",  # No HSTS preloading: only the domain's owner can request it.
]

DATABASES = {"default": build_database_settings(env.str("DATABASE_URL", ""), DATA_DIRECTORY)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

SOLVER_POOL = "mdpsite.workers.pool.POOL"
# With five, a large job and a background job leave three for edits and views.
SOLVER_PROCESSES = read_number("MDPBOARD_SOLVERS", int, max(5, min(6, os.cpu_count() or 1)))
SOLVER_QUEUE_SIZE = read_number("MDPBOARD_QUEUE", int, 400)
SOLVER_TIMEOUT_SECONDS = read_number("MDPBOARD_TIME_LIMIT", float, 30)
SOLVER_MAX_MEMORY_BYTES = read_number("MDPBOARD_MAX_SOLVER_MB", int, 2048) * 2**20
# Each worker reads the limits itself. Reading them here makes an invalid value fail at startup.
SOLVER_LIMITS = read_solver_limits()
DATA_UPLOAD_MAX_MEMORY_SIZE = round(read_number("MDPBOARD_MAX_REQUEST_MB", float, 32) * 2**20)
# Bodies are read whole anyway. Buffering in memory keeps error responses working on a full disk.
FILE_UPLOAD_MAX_MEMORY_SIZE = DATA_UPLOAD_MAX_MEMORY_SIZE

MAX_LINKS_PER_HOUR = read_number("MDPBOARD_LINKS_AN_HOUR", int, 3000)
MAX_STORED_BYTES_PER_DAY = round(read_number("MDPBOARD_STORED_MB_A_DAY", float, 500) * 2**20)
MAX_WRONG_CODES_PER_HOUR = read_number("MDPBOARD_WRONG_CODES_AN_HOUR", int, 3000)
ASSIGNMENT_RETENTION_DAYS = read_number("MDPBOARD_ASSIGNMENT_DAYS", int, 180)

INSTALLED_APPS = [
    # Listed first, so that its runserver command takes precedence.
    "mdpsite",
    "mdpsite.server",
    "mdpsite.diagrams",
    "mdpsite.classroom",
    "mdpsite.assignments",
    "solver.api",
    "django.contrib.staticfiles",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]
MIDDLEWARE = [
    "mdpsite.server.logs.request_log_middleware",
    "django.middleware.security.SecurityMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "mdpsite.server.headers.content_security_policy_middleware",
    # After the header middleware, because the page is also served as a static file.
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.middleware.common.CommonMiddleware",
    "mdpsite.server.errors.DatabaseErrorMiddleware",
]
ROOT_URLCONF = "mdpsite.urls"
WSGI_APPLICATION = "mdpsite.wsgi.application"
# A redirect would drop the body of a POST.
APPEND_SLASH = False
USE_I18N = False
TIME_ZONE = "UTC"

# In a wheel, docs/, static/ and templates/ are inside this package.
ASSET_ROOT = REPOSITORY_ROOT if IS_CHECKOUT else Path(__file__).parent
MANUAL_DIRECTORY = ASSET_ROOT / "docs"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSET_ROOT / "templates", ASSET_ROOT / "static"],
        "APP_DIRS": True,
        "OPTIONS": {"context_processors": ["mdpsite.server.headers.get_nonce_context"]},
    }
]
STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSET_ROOT / "static", ("manual", MANUAL_DIRECTORY)]
WHITENOISE_USE_FINDERS = True
WHITENOISE_ADD_HEADERS_FUNCTION = add_asset_cache_headers

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [],
    "UNAUTHENTICATED_USER": None,
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "solver.api.negotiation.FirstRendererNegotiation",
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "solver.api.errors.handle_exception",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "MDPboard API",
    "DESCRIPTION": "Exact values, matrices and traces of Markov decision processes.",
    "VERSION": __version__,
    "OAS_VERSION": "3.1.0",
    "SCHEMA_PATH_PREFIX": "/api/",
    "SERVE_INCLUDE_SCHEMA": False,
    "SORT_OPERATIONS": False,
    "POSTPROCESSING_HOOKS": ["solver.api.openapi.add_components"],
    "APPEND_COMPONENTS": {
        "securitySchemes": {
            name: {"type": "http", "scheme": "bearer"}
            for name in ("editKey", "presenterKey", "teacherKey", "studentKey")
        }
    },
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "filters": {"duplicates": {"()": DuplicateFilter}},
    "handlers": {
        "console": {
            "class": "logging.StreamHandler",
            "formatter": "plain",
            "filters": ["duplicates"],
        }
    },
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": []},
        "django.request": {"level": "ERROR", "filters": [filter_request_record]},
        "mdpsite.server.logs": {
            "level": "INFO" if env.bool("MDPBOARD_LOG_REQUESTS", False) else "WARNING"
        },
        "django.security.DisallowedHost": {"level": "CRITICAL"},
    },
}

"""Serves an unchanged Django admin on loopback until stdin closes.

Usage: server.py DATABASE USERNAME PASSWORD. It prints its port, and then answers each line of stdin with one line of
JSON that tells the paths posted to and the users that exist.
"""

import json
import sys
import threading
from typing import Any

import django
from django.conf import settings
from django.core.management import call_command
from django.core.signals import request_started

urlpatterns: list[Any] = []
posts: list[str] = []


def configure(database: str) -> None:
    apps = ["admin", "auth", "contenttypes", "sessions", "messages", "staticfiles"]
    processors = [
        "django.template.context_processors.request",
        "django.contrib.auth.context_processors.auth",
        "django.contrib.messages.context_processors.messages",
    ]
    settings.configure(
        SECRET_KEY="only for tests",
        ALLOWED_HOSTS=["127.0.0.1", "localhost"],
        ROOT_URLCONF=__name__,
        STATIC_URL="/static/",
        INSTALLED_APPS=[f"django.contrib.{app}" for app in apps],
        DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": database}},
        MIDDLEWARE=[
            "django.middleware.security.SecurityMiddleware",
            "django.contrib.sessions.middleware.SessionMiddleware",
            "django.middleware.common.CommonMiddleware",
            "django.middleware.csrf.CsrfViewMiddleware",
            "django.contrib.auth.middleware.AuthenticationMiddleware",
            "django.contrib.messages.middleware.MessageMiddleware",
            "django.middleware.clickjacking.XFrameOptionsMiddleware",
        ],
        TEMPLATES=[
            {
                "BACKEND": "django.template.backends.django.DjangoTemplates",
                "APP_DIRS": True,
                "OPTIONS": {"context_processors": processors},
            }
        ],
        # The default hasher is slow on purpose.
        PASSWORD_HASHERS=["django.contrib.auth.hashers.MD5PasswordHasher"],
    )
    django.setup()


def note_post(environ: dict[str, Any], **_: object) -> None:
    if environ["REQUEST_METHOD"] == "POST":
        posts.append(environ["PATH_INFO"])


def serve(username: str, password: str) -> None:
    # These can only be imported once Django is configured.
    from django.contrib import admin
    from django.contrib.auth.models import User
    from django.contrib.staticfiles.handlers import StaticFilesHandler
    from django.core.servers.basehttp import ThreadedWSGIServer, WSGIRequestHandler
    from django.core.wsgi import get_wsgi_application
    from django.urls import path

    urlpatterns.append(path("admin/", admin.site.urls))
    call_command("migrate", verbosity=0)
    User.objects.create_superuser(username, password=password)
    request_started.connect(note_post)

    server = ThreadedWSGIServer(("127.0.0.1", 0), WSGIRequestHandler)
    server.set_app(StaticFilesHandler(get_wsgi_application()))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    print(server.server_port, flush=True)
    for _ in sys.stdin:
        users = list(User.objects.order_by("id").values_list("username", flat=True))
        print(json.dumps({"posts": posts, "users": users}), flush=True)


if __name__ == "__main__":
    configure(sys.argv[1])
    serve(sys.argv[2], sys.argv[3])

"""Parses templates with Django or Jinja. See real.rs for what goes in and comes out."""

import json
import sys

sys.path.insert(0, "python")


def django_reader():
    import django
    from django.conf import settings
    from django.template import engines
    from django.template.base import Lexer, TokenType

    apps = ["admin", "admindocs", "auth", "contenttypes", "humanize", "staticfiles"]
    settings.configure(
        INSTALLED_APPS=[f"django.contrib.{app}" for app in apps],
        TEMPLATES=[{"BACKEND": "django.template.backends.django.DjangoTemplates"}],
    )
    django.setup()

    def read(source):
        engines["django"].from_string(source)
        return [t.contents for t in Lexer(source).tokenize() if t.token_type != TokenType.TEXT]

    return read


def jinja_reader():
    from jinja2 import Environment

    environment = Environment(extensions=["jinja2.ext.i18n", "jinja2.ext.do"])

    def read(source):
        environment.parse(source)
        return [text for _, kind, text in environment.lex(source) if kind != "data"]

    return read


def code_of(read, source):
    try:
        return read(source)
    except Exception:
        return None


reader = {"django": django_reader, "jinja": jinja_reader}[sys.argv[1]]()
json.dump([code_of(reader, source) for source in json.load(sys.stdin)], sys.stdout)

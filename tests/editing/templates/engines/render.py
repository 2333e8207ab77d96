"""Renders templates with Django or Jinja, or parses XML with libxml2. See commute.rs."""

import json
import sys

sys.path[:0] = ["python", "renderers/python"]

CONTEXTS = [{"a": a, "b": b, "v": "v", "list": [1, 2]} for a in (0, 1) for b in (0, 1)]


def jinja(source):
    from jinja2 import Template

    return list(map(Template(source).render, CONTEXTS))


def django(source):
    from django.conf import settings
    from django.template import Context, Engine

    if not settings.configured:
        settings.configure(USE_I18N=False)
    template = Engine().from_string(source)
    return [template.render(Context(context)) for context in CONTEXTS]


def xml(source):
    from lxml import etree

    etree.fromstring(source)
    return []


def outputs(source):
    try:
        return {"jinja": jinja, "django": django, "xml": xml}[sys.argv[1]](source)
    except Exception as error:
        print(error, file=sys.stderr)
        return None


json.dump(list(map(outputs, json.load(sys.stdin))), sys.stdout)

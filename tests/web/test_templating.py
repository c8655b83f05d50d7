"""Our loader leans on Django's private names, so what it writes is compared with what Django's own does."""

from types import SimpleNamespace
from uuid import uuid4

import pytest
from django.conf import settings
from django.core.exceptions import ObjectDoesNotExist
from django.template import Context, Engine, engines
from django.urls import NoReverseMatch
from django.utils import timezone, translation
from django.utils.safestring import SafeString

from web.templating import nodes

SOURCES = [
    "{{ text }} {{ safe }} {{ number }} {{ ratio }} {{ when }} {{ nothing }} {{ absent }}",
    "{{ text|upper }} {{ _('Open') }}",
    "{% autoescape off %}{{ text }}{% translate 'Open' %}{% endautoescape %}",
    "{{ row.name }} {{ row.call }} {{ row.call.upper }} {{ row.gone.x }} {{ row.absent.x }} {{ row.calls }}",
    "{{ row.delete }}",
    "{{ map.key }} {{ map.items }} {{ map.absent }} {{ list.1 }} {{ list.9 }} {{ text.0 }} {{ map.inner.name }}",
    "{% if absent %}a{% elif number > 3 and not row.gone or map.key == 'x' %}{{ text }}{% else %}c{% endif %}",
    "{% if absent is None %}a{% endif %}{% if text|default:absent %}b{% else %}c{% endif %}",
    "{% if nothing > 1 %}d{% endif %}",
    "{% for text in list %}{{ forloop.counter }}{{ text }}{% empty %}none{% endfor %}{{ text }}",
    "{% translate 'Open' %} {% translate label %} {% translate 'Open' as word %}{{ word }}",
    "{% icon 'x' %}{% icon name %}",
    "{% language 'es' %}{% translate 'Resolved' %}{% endlanguage %}{% translate 'To' context 'recipients' %}",
    "{% url 'console:ticket' name number %} {% url 'console:ticket_message' name number id %} {% url 'console:home' %}",
    "{% url 'console:ticket' name '7' %}{% url 'absent' as address %}{{ address }}",
    "{% blocktranslate %}Select #{{ number }}{% endblocktranslate %}",
    "{% blocktranslate %}5% {{ absent }}{% endblocktranslate %}",
    "{% blocktranslate with name=text|upper %}{{ name }} is typing…{% endblocktranslate %}{{ name }}",
    "{% blocktranslate count count=number %}{{ count }} step{% plural %}{{ count }} steps{% endblocktranslate %}",
    "{% with text=row.name other=absent %}{{ text }}{{ other }}{% url 'console:home' as name %}{% endwith %}{{ name }}",
    "{% include 'base' %}{% include 'base' with text=_('Open') %}{% include 'base' with number=1 only %}{{ text }}",
    "{{ absent|default:'a' }}{{ map.absent|default_if_none:'b' }}{% if absent.x|default_if_none:1 %}c{% endif %}",
    "{% fixed %}{% with word=_('Open') %}{{ word }}{% endwith %}{% endfixed %}{% if text %}{% else %}{% endif %}",
    "{% extends 'base' %}{% block inner %}{{ block.super }}{% translate 'Open' %}{% endblock %}",
]


class Row:
    name, calls = "<b>", 0

    def call(self):
        self.calls += 1
        return "<i>"

    def delete(self):
        raise AssertionError

    delete.alters_data = True

    @property
    def gone(self):
        raise ObjectDoesNotExist


def both(folder, source):
    load = "" if "extends" in source else "{% load console i18n %}"
    (folder / "base").write_text("{% load i18n %}{% if number %}{% block inner %}{{ text }}{% endblock %}{% endif %}")
    (folder / "page").write_text(load + source.replace("{% block", "{% load i18n %}{% block"))
    libraries = engines["django"].engine.libraries
    stock = "django.template.loaders.filesystem.Loader"
    loaders = (stock, ("web.templating.loader.Loader", [stock]))
    return [Engine([folder], loaders=[each], libraries=libraries).get_template("page") for each in loaders]


@pytest.mark.parametrize("source", SOURCES)
def test_it_writes_what_django_writes_for_each_language_and_value(tmp_path, source):
    templates = both(tmp_path, source)
    for number, (language, _name) in enumerate(settings.LANGUAGES * 2, 2):
        given = {
            "text": f"<'\"&{number}>",
            "safe": SafeString("<b>"),
            "number": 1001 * number,
            "ratio": 1.5,
            "when": timezone.now(),
            "nothing": None,
            "list": ["<", "b"],
            "id": uuid4(),
            "name": f"n{number}",
            "map": {"key": "x", "inner": SimpleNamespace(name="&")},
            "label": ("Open", "Closed")[number // 4],
        }
        with translation.override(language):
            stock, ours = (each.render(Context(given | {"row": Row()})) for each in templates)
        assert ours == stock


def test_the_products_templates_are_loaded_so():
    assert engines["django"].get_template("console/row.html").template.nodelist.get_nodes_by_type(nodes.Value)


def test_what_is_written_only_once_holds_nothing_of_the_page_that_came_first(tmp_path):
    _stock, ours = both(tmp_path, "{% fixed %}[{{ secret }}]{% endfixed %}")
    assert ours.render(Context({"secret": "of one workspace"})) == "[]"


def test_an_address_that_does_not_exist_is_still_an_error(tmp_path):
    for template in both(tmp_path, "{% url 'console:ticket' 'no/slug' 1 %}"):
        with pytest.raises(NoReverseMatch):
            template.render(Context())

"""How the chat looks, with a preview of what is not saved yet."""

from csp.constants import SELF
from csp.decorators import csp_replace
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.clickjacking import xframe_options_sameorigin

from accounts.actors import Can
from agents.llm import choices
from web.branding import brands, colours
from web.branding.models import Position
from web.console.access import Visit, console_view, storing_view
from web.console.responses import go_to, page


@console_view("GET", Can.CHANGE_SETTINGS)
def show(visit: Visit) -> HttpResponse:
    context = {"brand": brands.current(), "default_accent": colours.DEFAULT, "positions": Position.choices}
    return page(visit, "workspace/branding.html", context)


@storing_view(Can.CHANGE_SETTINGS)
def save(visit: Visit) -> HttpResponse:
    # First, so that a refused logo leaves the rest unsaved too.
    logo = brands.checked_logo(file) if (file := visit.request.FILES.get("file")) else None
    typed = {field: visit.typed(field) for field in ("chat_name", "greeting", "introduction", "position")}
    brands.update(**typed, accent=_unless_default(visit.typed("accent")), by=visit.actor)
    if logo or visit.typed("remove_logo"):
        brands.set_logo(logo, by=visit.actor)
    return go_to(visit, visit.url("branding"), _("The branding is saved. Your site shows it within a minute."))


@xframe_options_sameorigin
@csp_replace({"frame-ancestors": [SELF]})
@console_view("GET", Can.CHANGE_SETTINGS)
def preview(visit: Visit) -> HttpResponse:
    """The chat's own page, with our defaults and no script. The branding page dresses it as the form stands."""
    context = {"company": visit.workspace.name, "has_agent": choices.has_model()}
    return render(visit.request, "console/workspace/preview.html", context)


@console_view("GET", Can.CHANGE_SETTINGS)
def accent(visit: Visit) -> HttpResponse:
    """The shades that a colour would be given."""
    colour = brands.checked_colour(_unless_default(visit.request.GET.get("colour", "")))
    return HttpResponse(colours.stylesheet(colour), content_type="text/css")


def _unless_default(colour: str) -> str:
    """A colour picker cannot be left empty."""
    return "" if colour == colours.DEFAULT else colour

"""The one way into a workspace's console: who is asking, whether they may, and how a refusal is answered."""

from collections.abc import Callable, Coroutine, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import wraps
from typing import Any

from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from accounts import actors, members, suspension, tenancy, workspaces
from accounts.actors import Actor, Can, require
from accounts.database import in_database
from accounts.errors import NotFound, Refused, Unauthenticated
from accounts.models import Member, User, Workspace
from web.console.phrases import translated

View = Callable[..., HttpResponse]
AsyncView = Callable[..., Coroutine[Any, Any, HttpResponse]]
WayIn = Callable[[HttpRequest, str, Can], AbstractContextManager["Visit"]]


@dataclass(frozen=True)
class Visit:
    """A member's request to their workspace."""

    request: HttpRequest
    workspace: Workspace
    member: Member

    @property
    def actor(self) -> Actor:
        return actors.of_member(self.member)

    def typed(self, field: str) -> str:
        return self.request.POST.get(field, "")

    def url(self, name: str, *arguments: object) -> str:
        return reverse(f"console:{name}", args=[self.workspace.slug, *arguments])


@contextmanager
def entered(request: HttpRequest, slug: str, right: Can = Can.READ) -> Iterator[Visit]:
    """One transaction in the workspace. To anyone but its members, it does not exist."""
    if not isinstance(user := request.user, User):
        raise Unauthenticated(_("You are signed out."))
    workspace = workspaces.by_slug(slug)
    with tenancy.enter(workspace.id):
        visit = Visit(request, workspace, members.of_user(user))
        suspension.require_open(workspace)
        require(visit.actor, right)
        yield visit


def answering(method: str) -> Callable[[View], View]:
    """For a view that enters the workspace itself: it takes one method, is never cached, and may raise a refusal."""

    def decorate(view: View) -> View:
        @never_cache
        @require_http_methods([method, "HEAD"] if method == "GET" else [method])
        @wraps(view)
        def answered(request: HttpRequest, **arguments: Any) -> HttpResponse:
            try:
                return view(request, **arguments)
            except Refused as refusal:
                return refuse(request, refusal)

        return answered

    return decorate


def console_view(method: str, right: Can = Can.READ) -> Callable[[View], View]:
    """Call a view with a `Visit` in place of the request and the slug. A refusal undoes all that it wrote."""
    return _visiting(entered, method, right)


def storing_view(right: Can) -> Callable[[View], View]:
    """For a POST that handles a file, which may be slow to read or be stored across the network.

    It runs in the workspace's scope, with no transaction open. So a refusal does not undo earlier writes.
    """
    return _visiting(_admitted, "POST", right)


def _visiting(way_in: WayIn, method: str, right: Can) -> Callable[[View], View]:
    def decorate(view: View) -> View:
        @answering(method)
        @wraps(view)
        def guarded(request: HttpRequest, slug: str, **arguments: Any) -> HttpResponse:
            with way_in(request, slug, right) as visit:
                return view(visit, **arguments)

        return guarded

    return decorate


@contextmanager
def _admitted(request: HttpRequest, slug: str, right: Can) -> Iterator[Visit]:
    visit = _admit(request, slug, right)
    with tenancy.scope(visit.workspace.id):
        yield visit


def _admit(request: HttpRequest, slug: str, right: Can) -> Visit:
    with entered(request, slug, right) as visit:
        return visit


def waiting_view(right: Can) -> Callable[[AsyncView], AsyncView]:
    """For a POST that waits on the network. It runs in the workspace's scope, with no transaction open."""

    def decorate(view: AsyncView) -> AsyncView:
        @never_cache
        @require_POST
        @wraps(view)
        async def guarded(request: HttpRequest, slug: str, **arguments: Any) -> HttpResponse:
            try:
                # Even the session is read in the pool: a query on the request's thread would keep its connection.
                visit = await in_database(_admit, request, slug, right)
                with tenancy.scope(visit.workspace.id):
                    return await view(visit, **arguments)
            except Refused as refusal:
                return await in_database(refuse, request, refusal)

        return guarded

    return decorate


def refuse(request: HttpRequest, refusal: Refused) -> HttpResponse:
    """A script gets the cause and its field, and shows them in the form as it stands, so nothing typed is lost."""
    if is_from_script(request):
        return JsonResponse({"detail": translated(refusal.detail), "field": refusal.field}, status=refusal.status)
    if isinstance(refusal, Unauthenticated):
        return redirect_to_login(request.get_full_path())
    if isinstance(refusal, NotFound):
        return render(request, "404.html", status=404)
    if isinstance(refusal, suspension.Deleted):
        return render(request, "account/deleted.html", {"deletion": refusal.deletion}, status=refusal.status)
    if isinstance(refusal, suspension.Suspended):
        return render(request, "account/suspended.html", {"notice": refusal.notice}, status=refusal.status)
    template = "403.html" if refusal.status == 403 else "400.html"
    return render(request, template, {"detail": translated(refusal.detail)}, status=refusal.status)


def is_from_script(request: HttpRequest) -> bool:
    return bool(getattr(request, "htmx", False))

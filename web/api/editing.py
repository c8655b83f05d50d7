"""An article's draft and its revisions."""

from uuid import UUID

from django.urls import path
from rest_framework.request import Request
from rest_framework.response import Response

from knowledge import articles, drafts
from knowledge.models import Revision
from web.api.articles import ArticleSerializer
from web.api.endpoint import Endpoint
from web.api.resources import command
from web.api.shapes import RowShape, Shape, Text


class RevisionSerializer(RowShape):
    class Meta:
        model = Revision
        fields = ["id", "version", "title", "body", "author", "created_at"]


class ArticleDraftSerializer(Shape):
    title = Text(max_length=500)
    body = Text(allow_blank=True)


class Revisions(Endpoint):
    queryset = Revision.objects.all()
    serializer_class = RevisionSerializer
    ordering = ("-version", "-id")

    def get(self, request: Request, article_id: UUID) -> Response:
        """List the texts that an article has had, newest first."""
        return self.page(articles.get(article_id).revisions.all())


class Draft(Endpoint):
    serializer_class = ArticleDraftSerializer

    def get(self, request: Request, article_id: UUID) -> Response:
        """Read an article's draft, or its own text if it has none."""
        article = articles.get(article_id)
        return self.one(drafts.of(article) or article)

    def patch(self, request: Request, article_id: UUID) -> Response:
        """Change the draft, which neither customers nor answers see until it is published."""
        drafts.save(article_id, self.given(), by=self.by)
        return self.get(request, article_id)

    def delete(self, request: Request, article_id: UUID) -> Response:
        """Discard the draft."""
        drafts.discard(article_id, by=self.by)
        return Response(status=204)


_ARTICLE = "articles/<uuid:article_id>"


urlpatterns = [
    path(f"{_ARTICLE}/draft/", Draft.as_view(), name="article-draft"),
    command(f"{_ARTICLE}/publish/", "Publish it, with its draft's text.", drafts.publish, gives=ArticleSerializer),
    path(f"{_ARTICLE}/revisions/", Revisions.as_view(), name="article-revisions"),
    command(
        f"{_ARTICLE}/revisions/<uuid:revision_id>/restore/",
        "Bring back an earlier text, as a new revision.",
        articles.restore,
        gives=ArticleSerializer,
    ),
]

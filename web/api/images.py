"""Pictures for articles."""

from django.conf import settings
from django.urls import path, reverse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from knowledge import images
from knowledge.models import Image
from web.api.endpoint import Endpoint
from web.api.senders import has_a_key
from web.api.shapes import Id, Shape, Upload
from web.body_limit import takes_file


class ImageSerializer(Shape):
    id = Id()
    url = serializers.SerializerMethodField(help_text="For an article's Markdown.")

    def get_url(self, image: Image) -> str:
        return reverse("image", args=[image.workspace_id.hex, image.id.hex])


class Images(Endpoint):
    serializer_class = ImageSerializer
    parser_classes = [MultiPartParser]

    @extend_schema(request=Upload, responses={201: ImageSerializer})
    def post(self, request: Request) -> Response:
        """Upload a picture for articles."""
        file = self.given(Upload)["file"]
        with self.apart():
            image = images.add(images.redrawn(file.read()), by=self.by)
        return self.one(image, 201)


urlpatterns = [
    path("images/", takes_file(settings.UPLOAD_BYTES, sender=has_a_key)(Images.as_view()), name="images"),
]

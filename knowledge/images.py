"""Pictures in articles."""

import io
from typing import NamedTuple
from uuid import UUID

from django.conf import settings
from django.core.files.base import ContentFile
from django.utils.translation import gettext as _

from accounts import storing, tenancy
from accounts.actors import Actor, Can, require
from accounts.errors import Invalid, NotFound
from accounts.phrases import phrase
from knowledge import articles
from knowledge.models import Image

_FORMATS = ["PNG", "JPEG", "GIF", "WEBP"]
MEDIA_TYPES = [f"image/{each.lower()}" for each in _FORMATS]
_MOST_PIXELS = 50_000_000


class Picture(NamedTuple):
    content: bytes
    kind: str


def add(picture: Picture, *, by: Actor) -> Image:
    """Keep what `redrawn` gave, with no transaction open for either."""
    require(by, Can.WORK_TICKETS)
    content, kind = picture
    image = Image(media_type=f"image/{kind}")
    name = f"{image.workspace_id}/images/{image.id}.{kind}"
    with storing.stored(name, ContentFile(content)) as image.file, tenancy.atomic():
        image.save()
    return image


def get(image_id: UUID, *, for_member: bool) -> Image:
    """Anyone else gets it only while an article that they can read shows it."""
    image = Image.objects.filter(pk=image_id).first()
    if image and (for_member or articles.public().filter(body__contains=image.url).exists()):
        return image
    raise NotFound(phrase("There is no such image."))


def redrawn(content: bytes) -> Picture:
    """Only the pixels are kept: not where a photo was taken, nor anything that was hidden in the file."""
    from PIL import Image as Pictures
    from PIL import ImageOps

    if len(content) > settings.IMAGE_BYTES:
        limit = {"limit": f"{settings.IMAGE_BYTES / 2**20:g}"}
        raise Invalid(_("The file is over the limit of %(limit)s MB.") % limit, code="too_long", field="file")
    too_large = Invalid(_("The image has over 50 million pixels, counting every frame."), field="file")
    try:
        with Pictures.open(io.BytesIO(content), formats=_FORMATS) as picture:
            # A phone's JPEG may hold a second picture, and is then called MPO.
            kind = picture.format if picture.format in _FORMATS else "JPEG"
            frames = 1 if kind == "JPEG" else getattr(picture, "n_frames", 1)
            if picture.width * picture.height * frames > _MOST_PIXELS:
                raise too_large
            upright = picture if frames > 1 else ImageOps.exif_transpose(picture)
            file = io.BytesIO()
            colours = picture.info.get("icc_profile")
            upright.save(file, kind, save_all=frames > 1, quality=90, comment=b"", icc_profile=colours)
    except Pictures.DecompressionBombError:
        raise too_large from None
    except Invalid:
        raise
    # Each of Pillow's decoders has its own ways of failing on a damaged file.
    except Exception:
        raise Invalid(_("This is not a PNG, JPEG, GIF or WebP image, or it is damaged."), field="file") from None
    return Picture(file.getvalue(), str(kind).lower())

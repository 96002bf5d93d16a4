"""A project's previews: from its files, or from the JPEGs that it carries."""

from functools import partial

from annotator.images.previews import Previews
from annotator.store import photos
from annotator.store.project import Project


def previews_of(project: Project) -> Previews:
    return Previews(partial(photos.stored_preview, project), partial(photos.file_stamp, project))

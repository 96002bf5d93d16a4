"""Projects and photos for tests."""

import sqlite3
from contextlib import closing

import numpy as np
from PIL import ExifTags, Image

from annotator.labellers import demo_album
from annotator.store import opening
from annotator.study.project.people import SOLO
from annotator.workflows.demo import demo
from annotator.workflows.project.projects import creating_project


def album_project(file, protocol=SOLO):
    """The demo album with its model scores, and no human or simulated work."""
    with creating_project(file, [demo_album.photo_folder()], protocol) as project:
        demo.add_shipped_scores(project)
    return opening.open_file(file)


def write_photo(file, seed=0, size=(64, 48)):
    """A small photo whose content depends on the seed."""
    file.parent.mkdir(parents=True, exist_ok=True)
    blocks = np.random.default_rng(seed).integers(0, 256, (3, 4, 3), dtype=np.uint8)
    Image.fromarray(blocks).resize(size, Image.Resampling.NEAREST).save(file)
    return file


def run_sql(file, statement):
    with closing(sqlite3.connect(file)) as connection, connection:
        return connection.execute(statement).fetchall()


def write_raw(file, photo, *, orientation=1, preview=True):
    """A DNG with the photo as its Bayer data and, if asked, as its embedded JPEG."""
    import imagecodecs  # noqa: F401  (tifffile needs it for JPEG, and `pytest --basic` skips without it)
    import tifffile

    pixels = np.asarray(photo)
    mosaic = pixels[..., 1].astype(np.uint16) * 256
    camera = [(50706, "B", 4, (1, 4, 0, 0)), (274, "H", 1, orientation), (306, "s", 0, "2024:05:06 07:08:09")]
    bayer = [(33421, "H", 2, (2, 2)), (33422, "B", 4, (0, 1, 1, 2))]
    with tifffile.TiffWriter(file) as tiff:
        if preview:
            tiff.write(
                pixels, compression="jpeg", rowsperstrip=1000, subfiletype=1, subifds=1, extratags=camera
            )
        tiff.write(mosaic, photometric="cfa", extratags=bayer if preview else bayer + camera)
    return file


def exif(**tags):
    """EXIF bytes, from tags by Pillow's names."""
    found = Image.Exif()
    for name, value in tags.items():
        tag = ExifTags.Base[name]
        (found.get_ifd(ExifTags.IFD.Exif) if tag > ExifTags.IFD.Exif else found)[tag] = value
    return found.tobytes()


def xmp(attributes, elements=""):
    return (
        '<?xpacket begin="" id="W5M0MpCehiHzreSzNTczkc9d"?><x:xmpmeta xmlns:x="adobe:ns:meta/">'
        '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
        f'<rdf:Description xmlns:xmp="http://ns.adobe.com/xap/1.0/" {attributes}>{elements}</rdf:Description>'
        '</rdf:RDF></x:xmpmeta><?xpacket end="w"?>'
    ).encode()


def with_xmp(jpeg, attributes):
    """Add XMP to a JPEG as a photo manager does, without coding its pixels again."""
    segment, data = b"http://ns.adobe.com/xap/1.0/\0" + xmp(attributes), jpeg.read_bytes()
    jpeg.write_bytes(data[:2] + b"\xff\xe1" + (len(segment) + 2).to_bytes(2) + segment + data[2:])
    return jpeg

"""The box structure that HEIC, AVIF and JPEG XL files share (ISO base media file format)."""

import io
from collections.abc import Iterator

_METADATA_ITEMS = frozenset({b"Exif", b"mime", b"uri "})


def boxes(data: bytes) -> Iterator[tuple[bytes, bytes]]:
    """Yield the type and the content of each box."""
    start = 0
    while start + 8 <= len(data):
        size, header = int.from_bytes(data[start : start + 4]), 8
        if size == 1:
            size, header = int.from_bytes(data[start + 8 : start + 16]), 16
        end = start + max(size, header) if size else len(data)
        yield data[start + 4 : start + 8], data[start + header : end]
        start = end


def picture_parts(data: bytes) -> list[bytes]:
    """Return a HEIC or AVIF file's coded images and their rotation, without its EXIF and XMP.

    The list is empty for a file that is only a sequence of frames.
    """
    meta = dict(boxes(next((content for kind, content in boxes(data) if kind == b"meta"), b"")[4:]))
    if not meta.keys() >= {b"iinf", b"iprp", b"iloc"}:
        return []
    metadata_ids = set()
    for _, entry in boxes(meta[b"iinf"][8 if meta[b"iinf"][0] else 6 :]):
        id_end = 8 if entry[0] == 3 else 6
        if entry[id_end + 2 : id_end + 6] in _METADATA_ITEMS:
            metadata_ids.add(int.from_bytes(entry[4:id_end]))
    properties = boxes(dict(boxes(meta[b"iprp"]))[b"ipco"])
    parts = [
        kind + content for kind, content in properties if kind in {b"imir", b"irot"} and content != b"\0"
    ]
    for item_id, is_inline, start, length in _extents(meta[b"iloc"]):
        source = meta[b"idat"] if is_inline else data
        if start + length > len(source):
            raise EOFError("it is cut short")
        if item_id not in metadata_ids:
            parts.append(source[start : start + length if length else None])
    return parts


def _extents(locations: bytes) -> Iterator[tuple[int, bool, int, int]]:
    """Parse an `iloc` box into (item id, whether it is in the `idat` box, start, length)."""
    stream = io.BytesIO(locations)

    def number(size: int) -> int:
        if len(found := stream.read(size)) < size:
            raise EOFError("it is cut short")
        return int.from_bytes(found)

    version = number(4) >> 24
    offset_size, length_size = divmod(number(1), 16)
    base_size, index_size = divmod(number(1), 16)
    id_size = 4 if version == 2 else 2
    for _ in range(number(id_size)):
        item_id, is_inline = number(id_size), version > 0 and number(2) & 15 == 1
        number(2)  # which file holds the item
        base = number(base_size)
        for _ in range(number(2)):
            number(index_size if version else 0)
            yield item_id, is_inline, base + number(offset_size), number(length_size)

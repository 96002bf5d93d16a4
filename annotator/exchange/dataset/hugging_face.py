"""The data set's tables as Parquet for Hugging Face's `load_dataset`, and the card's header that lists them.

`datasets` reads all of a folder's configurations with one loader, so it cannot mix CSV and JSON Lines. Its
JSON loader also rewrites a name such as "2024-05-01" as a time. Parquet states each column's type.
"""

from collections.abc import Sequence
from itertools import accumulate, chain
from pathlib import Path

import numpy as np
import yaml
from arro3.core import Array, DataType, Field, Table, list_array, struct_array
from arro3.io import write_parquet

from annotator.exchange.dataset import LABELS, VOTES
from annotator.exchange.gold import GoldLine
from annotator.exchange.tables import read_table

FOLDER = "parquet"
_NUMBERS = {"present": np.int64, "confidence": np.float64}


def write_tables(folder: Path, title: str, first_collection: str, gold: Sequence[GoldLine]) -> str:
    """Write the tables from the folder's CSV files and the gold, and return the card's YAML header."""
    tables = {
        "labels": _from_csv(folder / LABELS, ("image", "concept", "present", "confidence"), first_collection),
        "votes": _from_csv(folder / VOTES, ("image", "annotator", "concept", "present"), first_collection),
        "gold": _from_gold(gold),
    }
    (folder / FOLDER).mkdir()
    for name, table in tables.items():
        write_parquet(table, folder / FOLDER / f"{name}.parquet", compression="snappy")
    configs = [
        {"config_name": name, "data_files": f"{FOLDER}/{name}.parquet", "default": name == "labels"}
        for name in tables
    ]
    header = yaml.safe_dump({"pretty_name": title, "configs": configs}, sort_keys=False, width=1000)
    return f"---\n{header}---\n\n"


def _from_csv(file: Path, names: Sequence[str], collection: str) -> Table:
    """Read a CSV file as an Arrow table, and add the `collection` column if it has none."""
    table = read_table(file, dict.fromkeys(names, ()), {"collection": ()})
    cells = {"collection": [collection] * len(table.lines)} | table.columns
    return Table.from_pydict(
        {
            name: Array(np.array(cells[name], _NUMBERS[name])) if name in _NUMBERS else _texts(cells[name])
            for name in ("collection", *names)
        }
    )


def _from_gold(gold: Sequence[GoldLine]) -> Table:
    def column(name: str) -> Array:
        values = [getattr(line, name) for line in gold]
        return (
            _texts(values) if name in {"collection", "author"} else _lists(values, _texts([*chain(*values)]))
        )

    verdicts = [list(line.verdicts.items()) for line in gold]
    pairs = struct_array(
        [
            _texts([name for name, _ in chain(*verdicts)]),
            Array([yes for _, yes in chain(*verdicts)], DataType.bool()),
        ],
        fields=[Field("verifier", DataType.string()), Field("accepted", DataType.bool())],
    )
    columns = {name: column(name) for name in ("collection", "query", "private", "seen", "author", "images")}
    return Table.from_pydict(columns | {"verdicts": _lists(verdicts, pairs)})


def _texts(values: Sequence[str]) -> Array:
    return Array(values, DataType.string())


def _lists(rows: Sequence[Sequence[object]], items: Array) -> Array:
    """Cut `items`, which holds all the rows' items in turn, into one list for each row."""
    return list_array(Array(np.array([0, *accumulate(map(len, rows))], np.int32)), items)

"""A later Pickset, whose migration rebuilds tables that others refer to and that a server's rules read."""

import shutil
from pathlib import Path

from annotator.store import migrations

_MIGRATION = """
import sqlalchemy as sa
from alembic import op

revision, down_revision = "next", {last!r}

def upgrade():
    for table, column in (("people", "name"), ("work", "subject")):
        with op.batch_alter_table(table) as batch:
            batch.alter_column(column, type_=sa.String(500))
    op.create_table("added", sa.Column("id", sa.Integer(), primary_key=True))
    {then}
"""


def add_format(folder, monkeypatch, then=""):
    copy = shutil.copytree(Path(migrations.__file__).parent, folder / "migrations")
    (copy / "versions/next.py").write_text(_MIGRATION.format(last=migrations.FORMAT_VERSIONS[-1], then=then))
    monkeypatch.setattr(migrations, "__file__", str(copy / "__init__.py"))
    monkeypatch.setattr(migrations, "FORMAT_VERSIONS", (*migrations.FORMAT_VERSIONS, "next"))


def version_of(project):
    with project.reading() as connection:
        return connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()

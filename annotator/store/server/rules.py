"""Installing the rules by which the server keeps people to their own work. The `.sql` files hold them."""

from collections.abc import Mapping
from importlib.resources import files

from sqlalchemy import Connection, text

from annotator.store import revisions, schema
from annotator.store.entry_kinds import Field, member_kinds
from annotator.study.project.signals import SHARED_SIGNALS

_OPEN_TO_MEMBERS = ("people", "concepts", "images", "runs", "scores", "embeddings")
_SIGNALS_POLICY = """
    SELECT pg_get_expr(polqual, polrelid) FROM pg_policy
    WHERE polrelid = 'pickset.signals'::regclass AND polname = 'members'
"""
_KINDS_TABLE = """
    CREATE TABLE member_kinds (
        kind text PRIMARY KEY, roles text[] NOT NULL, shape jsonpath NOT NULL,
        about text NOT NULL, refers_to text NOT NULL
    )
"""


def install(connection: Connection) -> None:
    """Install the rules on the filled tables. Only leads can use a table that the rules do not name."""
    script = [
        "CREATE SCHEMA pickset_own",
        _KINDS_TABLE,
        # An administrator's default privileges must not open anything.
        "REVOKE ALL ON ALL TABLES IN SCHEMA pickset FROM PUBLIC",
        *(
            files(__package__).joinpath(f"{name}.sql").read_text(encoding="utf-8")
            for name in ("members", "reading", "writing")
        ),
        *revisions.server_script(),
    ]
    for name in schema.metadata.tables:
        script.append(f"ALTER TABLE {name} ENABLE ROW LEVEL SECURITY")
        script.append(f"CREATE POLICY leads ON {name} USING ((SELECT is_lead()))")
        if name in _OPEN_TO_MEMBERS:
            script.append(f"CREATE POLICY members ON {name} FOR SELECT USING ((SELECT me()) IS NOT NULL)")
    script.append("CREATE POLICY members ON signals FOR SELECT USING (false)")  # see `add_new_declarations`
    script.append("UPDATE people SET login = login")  # the grants follow
    connection.exec_driver_sql(";\n".join(script), execution_options={"no_parameters": True})
    add_new_declarations(connection)


def add_new_declarations(connection: Connection) -> None:
    """Let members read new shared signals and write new kinds of work. Only the owner may call this."""
    policy = connection.scalar(text(_SIGNALS_POLICY))
    if not all(f"'{name}'" in policy for name in SHARED_SIGNALS):
        shared = f"(SELECT me()) IS NOT NULL AND name = ANY (ARRAY{list(SHARED_SIGNALS)})"
        connection.exec_driver_sql(f"ALTER POLICY members ON signals USING ({shared})")
    known = set(connection.scalars(text("SELECT kind FROM member_kinds")))
    rows = [
        {"kind": name, "roles": list(map(str, kind.roles)), "shape": _shape(kind.body)}
        | {"about": kind.about, "refers_to": kind.refers_to}
        for name, kind in member_kinds().items()
        if name not in known
    ]
    if rows:
        values = "(:kind, :roles, :shape, :about, :refers_to)"
        connection.execute(text(f"INSERT INTO member_kinds VALUES {values} ON CONFLICT DO NOTHING"), rows)


def remove(connection: Connection) -> None:
    """Remove the rules, in a transaction that installs them again. Policies go with their functions."""
    functions = text(
        "SELECT oid::regprocedure::text FROM pg_proc WHERE pronamespace = 'pickset'::regnamespace"
    )
    connection.exec_driver_sql(
        f"DROP FUNCTION {', '.join(connection.scalars(functions))} CASCADE; "
        "DROP SCHEMA pickset_own CASCADE; DROP TABLE member_kinds; DROP INDEX withdrawn_photos"
    )


def _shape(fields: Mapping[str, Field]) -> str:
    tests = ['@.type() == "object"']
    for name, field in fields.items():
        test = field.sql_test.format(f'@."{name}"')
        # In strict mode, asking for a missing key is an error, which `exists` turns into unknown.
        tests.append(f'((exists(@."{name}")) is unknown || {test})' if field.is_optional else test)
    return f"strict $ ? ({' && '.join(tests)})"

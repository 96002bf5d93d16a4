"""Installing the rules by which the server keeps people to their own work. The `.sql` files hold them."""

from importlib.resources import files

from sqlalchemy import Connection, text

from annotator.store import flags, labels, schema, summaries
from annotator.study.people import Role

_OPEN_TO_MEMBERS = ("people", "concepts", "images", "runs", "scores", "embeddings")

# SQL/JSON path tests, for the field at {}.
_TEXT = '{}.type() == "string"'
_TEXTS = '!exists({}[*] ? (@.type() != "string"))'
_IDS = '!exists({}[*] ? (@.type() != "number"))'
_SECONDS = "{}.abs() < 1e9"
_PICKS = {"images": _IDS, "disputed": _IDS, "seconds": _SECONDS}
_MEMBER_KINDS = {
    labels.LABELS: (
        [Role.ANNOTATOR],
        dict.fromkeys(("yes", "no", "shown", "proposed"), _TEXTS)
        | {"confirmed": '{}.type() == "boolean"', "seconds": _SECONDS},
    ),
    summaries.DRAFT: ([Role.SUMMARIZER], _PICKS),
    summaries.SUMMARY: ([Role.SUMMARIZER], _PICKS),
    summaries.VERDICT: (
        [Role.VERIFIER],
        {"accepted": '{}.type() like_regex "boolean|null"', "reason": _TEXT, "seconds": _SECONDS},
    ),
    flags.FLAG: (list(Role), {"note": _TEXT}),
    flags.RESOLUTION: (list(Role), {}),
}
"""The entries that someone who is no lead may write: who may, and what the body must hold."""


def install(connection: Connection) -> None:
    """On the filled tables. A table that nothing here names is the leads' alone."""
    script = [
        "CREATE SCHEMA pickset_own",
        "CREATE TABLE member_kinds (kind text PRIMARY KEY, roles text[] NOT NULL, shape jsonpath NOT NULL)",
        # An administrator's default privileges must not open anything.
        "REVOKE ALL ON ALL TABLES IN SCHEMA pickset FROM PUBLIC",
        *(
            files(__package__).joinpath(f"{name}.sql").read_text(encoding="utf-8")
            for name in ("members", "reading", "writing")
        ),
    ]
    for name in schema.metadata.tables:
        script.append(f"ALTER TABLE {name} ENABLE ROW LEVEL SECURITY")
        script.append(f"CREATE POLICY leads ON {name} USING ((SELECT is_lead()))")
        if name in _OPEN_TO_MEMBERS:
            script.append(f"CREATE POLICY members ON {name} FOR SELECT USING ((SELECT me()) IS NOT NULL)")
    connection.exec_driver_sql(";\n".join(script), execution_options={"no_parameters": True})
    connection.execute(
        text("INSERT INTO member_kinds VALUES (:kind, :roles, :shape)"),
        [
            {"kind": kind, "roles": list(map(str, roles)), "shape": _shape(fields)}
            for kind, (roles, fields) in _MEMBER_KINDS.items()
        ],
    )


def _shape(fields: dict[str, str]) -> str:
    tests = ['@.type() == "object"', *(test.format(f'@."{name}"') for name, test in fields.items())]
    return f"strict $ ? ({' && '.join(tests)})"

"""The project's database: schema, migrations and queries."""

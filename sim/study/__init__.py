"""Many rounds and stability experiments: tables in, tables out."""

"""Long campaigns of numbered tasks: workers, a cluster, a journal, resuming, and files of rows."""

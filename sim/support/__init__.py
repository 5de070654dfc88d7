"""What every layer needs and no game has: files, errors, languages, the worker and the compiler."""

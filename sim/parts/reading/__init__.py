"""Reading boards as people type or export them: `forms` decides the form, and the others read one each."""

"""Moving data in and out of a project or an organization.

`importing/` turns uploaded files into memories. `export/` writes Carryover's own export and restores it. Both
report their result with the types in `rows.py`.
"""

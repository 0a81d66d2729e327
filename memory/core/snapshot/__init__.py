"""Each worker's in-memory copy of what is active in a scope. Start at `current.py`.

A request compares the scope's version with the copy's, and reads only what changed in between. So no worker
serves an old answer, and no write waits for an index. Pass scopes in the order that `with_inherited` returns.
"""

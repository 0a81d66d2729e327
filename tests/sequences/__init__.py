import pytest

# So that a failed check shows the values that it compared.
pytest.register_assert_rewrite(
    *(f"{__name__}.{name}" for name in ("invariants", "leaks", "machine", "states"))
)

"""Test a plugin against its contract."""

from alkit.testing._pytest import parametrize_with_checks
from alkit.testing._runner import check

__all__ = ["check", "parametrize_with_checks"]

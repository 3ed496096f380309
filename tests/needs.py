"""Tests that need a program beyond Python skip without it, except in CI."""

import os

import pytest


def need(present, reason):
    if not present:
        if os.environ.get("DISCRIM_REF_REQUIRE_ALL") == "1":
            pytest.fail(f"required here: {reason}")
        pytest.skip(reason, allow_module_level=True)

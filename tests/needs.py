"""Tests that need a program beyond Python skip without it, and sweeps are short, except in CI."""

import os

import pytest


def need(present, reason):
    if not present:
        if os.environ.get("DISCRIM_REF_REQUIRE_ALL") == "1":
            pytest.fail(f"required here: {reason}")
        pytest.skip(reason, allow_module_level=True)


def sweep(quick, long):
    """The long form of a sweep runs only with DISCRIM_REF_LONG=1, which CI sets."""
    return long if os.environ.get("DISCRIM_REF_LONG") == "1" else quick

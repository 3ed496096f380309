"""Tests of the conformance suite and its checker, and the tools that make and measure it."""

"""Writes spec/cases/ and the package's packed copy of spec/:

    python3 -m tests.conformance.generator

The modules under `topics` hold the questions. Every answer comes from the exact oracle; nothing
here imports the package. A case's id is permanent: add a new case rather than change an old one.
"""

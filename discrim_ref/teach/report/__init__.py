"""One self-contained page with the comparison, the pictures and the estimates."""

from .page import Report, report

__all__ = ["Report", "report"]

"""One self-contained page with the comparison, the pictures and the estimates.

page       the call, and the page's sections
study      the data, the settings and the comparison, which every section reads
figures    which plots apply, and their captions
markup     the HTML and its style sheet
"""

from .page import ReportPage, report

__all__ = ["ReportPage", "report"]

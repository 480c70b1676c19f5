"""A sweep's stored analysis, for people. `benchlib.report.html` is apart, because charts import slowly."""

from benchlib.report.comparison import Comparison, Side, compare
from benchlib.report.model import Report, SuiteReport, load_report
from benchlib.report.text import markdown, plain

__all__ = ["Comparison", "Report", "Side", "SuiteReport", "compare", "load_report", "markdown", "plain"]

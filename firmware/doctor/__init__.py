"""`tenk doctor`: checks one part of the table at a time, and gives a remedy for each failure."""

from firmware.doctor.bundle import save_bundle
from firmware.doctor.examination import PARTS, Examination
from firmware.doctor.findings import CheckResult, Finding

__all__ = ["PARTS", "CheckResult", "Examination", "Finding", "save_bundle"]

"""The report: one page that opens with the findings, and the files behind it."""

PAGE_FILE = "report.html"
RESULTS_FILE = "results.json"
WORKBOOK_FILE = "tables.xlsx"
SIMULATED_FILE = "SIMULATED.txt"
MAIN_TABLES = ("dissimilarity", "coordinates_2d", "coordinates_3d", "features", "correlations")

REPORT_ENTRIES = (
    PAGE_FILE,
    RESULTS_FILE,
    WORKBOOK_FILE,
    SIMULATED_FILE,
    *(f"{name}.csv" for name in MAIN_TABLES),
    "figures",
    "tables",
    "groups",
)
"""Every file and folder that a report may put in its folder."""

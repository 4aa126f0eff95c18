"""Reports: tables as files, plots, and the self-contained HTML page."""

"""Everything that prints or draws: tables, plots and the HTML page."""

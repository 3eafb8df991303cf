"""Results in the forms that people take away: tables, CSV, reports and code."""

"""The look of the table: pictures, plots, reports, PDF and exports."""

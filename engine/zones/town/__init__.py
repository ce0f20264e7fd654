"""The drawn map: a town planned on the plots, and the scene of plain geometry that shows it."""

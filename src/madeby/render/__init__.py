"""Reports as people read them: in a terminal, a spreadsheet or a browser."""

"""A survey's verdict, findings and tables, for the terminal, the page and Markdown alike."""

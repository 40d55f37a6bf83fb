"""Run folders and game records, ours and published."""

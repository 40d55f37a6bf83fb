"""Speed and memory targets, each a ratio measured side by side. Run them on an idle machine."""

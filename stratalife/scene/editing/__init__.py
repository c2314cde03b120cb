"""All that changes a figure. Start reading at change.py."""

"""Every setting, declared once.

TOML validation, `--set`, sidebar properties and modifier inputs all come from these declarations.
"""

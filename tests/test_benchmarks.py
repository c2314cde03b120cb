"""Benchmarks are run by hand, so nothing else would notice that one uses a name that has gone."""

import importlib
import pkgutil

import benchmarks


def test_each_group_can_be_imported():
    names = {each.name for each in pkgutil.iter_modules(benchmarks.__path__)} - {"__main__", "timing"}
    assert "sphere" in names
    assert all(callable(importlib.import_module(f"benchmarks.{name}").rows) for name in names)

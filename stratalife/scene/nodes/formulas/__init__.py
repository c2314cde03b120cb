"""Formulas that geometry trees and materials both use."""

"""Stepping under wide rules, and finding each newborn's nearest parents."""

"""Exact cover: find, count and grade the ways to fill an area."""

"""Reliability, scaling, acoustic features, the tag space and reports."""

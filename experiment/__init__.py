"""The listening experiment: listener pages, dashboard, database and export."""

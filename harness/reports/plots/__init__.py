"""The plots. Only this package imports matplotlib."""

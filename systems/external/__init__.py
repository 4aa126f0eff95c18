"""Users' systems: plug-ins, commands and scikit-learn estimators."""

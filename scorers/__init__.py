"""How answers are judged: rules, granularities, metrics, intervals and paired tests."""

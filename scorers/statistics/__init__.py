"""How sure a score is: intervals, paired tests and the dial's cut-off."""

"""Sense inventories: which senses a word has, and what they mean."""

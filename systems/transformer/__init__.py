"""`transformer`: the classifier of `linear` over an encoder's vectors, which share examples through synsets."""

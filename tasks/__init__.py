"""What is evaluated: corpora, keys, file formats, the catalogue, inventories and annotation."""

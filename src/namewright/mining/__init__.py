"""Path contexts and whole trees, as astminer and code2vec mine them, for every language."""

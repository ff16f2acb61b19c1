"""The files of astminer, code2vec and code2seq."""

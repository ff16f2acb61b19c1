"""What a model sees of a program. Training and inference both use this extractor."""

"""From a manifest of repositories to cleaned splits and memory-mapped shards."""

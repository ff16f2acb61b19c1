"""The network, its training loop and its export. Only this package needs torch."""

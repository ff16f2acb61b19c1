"""torchrun itself, but with its store on 127.0.0.1. Left alone, it listens on every interface."""

import os
import socket
import sys

from torch.distributed import TCPStore, run

listener = socket.create_server(("127.0.0.1", 0))
host, port = listener.getsockname()
# torchrun's store shares the server that this process already has on its port.
store = TCPStore(host, port, is_master=True, multi_tenant=True, master_listen_fd=listener.detach())
os.environ["GLOO_SOCKET_IFNAME"] = next(name for _, name in socket.if_nameindex() if name.startswith("lo"))
run.main(["--master-addr", host, "--master-port", str(port), *sys.argv[1:]])

"""Calls the trade service as a pub's till does: python3 till.py METHOD [ARGUMENT ...]"""

import sys
from xmlrpc.client import ServerProxy

if __name__ == "__main__":
    print(getattr(ServerProxy("http://trade.oldmaltings.test/RPC2"), sys.argv[1])(*sys.argv[2:]))

"""Redis and nginx under load, in network and process namespaces of their own. It needs root."""

import contextlib
import os
import pathlib
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterator

AS_NOBODY = ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"]
LONGEST_SECONDS = 300
NGINX_CONFIG = """
daemon off; worker_processes 2; pid nginx.pid; error_log stderr; events {}
http {
    access_log off; client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .;
    uwsgi_temp_path .; scgi_temp_path .;
    server { listen 127.0.0.1:8080; root .; }
}
"""
# Each is a server's command, and the load on it.
SERVERS = {
    "redis": ("redis-server --bind 127.0.0.1 --save ''",
              "redis-benchmark -q -l -t set,get -n 1000000"),
    "nginx": ("/usr/sbin/nginx -p . -e stderr -c nginx.conf",
              f"wrk -t 1 -c 32 -d {LONGEST_SECONDS}s http://127.0.0.1:8080/nginx.conf"),
}


def children_of(process: int) -> list[int]:
    text = pathlib.Path(f"/proc/{process}/task/{process}/children").read_text()
    return [int(word) for word in text.split()]


@contextlib.contextmanager
def under_load(name: str) -> Iterator[int]:
    """Gives the id of the server's first process, which runs as nobody."""
    server, load = SERVERS[name]
    with tempfile.TemporaryDirectory() as folder:
        shutil.chown(folder, 65534)
        pathlib.Path(folder, "nginx.conf").write_text(NGINX_CONFIG)
        script = (f"ip link set lo up; {' '.join(AS_NOBODY)} {server} & sleep 1; "
                  f"touch started; timeout {LONGEST_SECONDS} {load}; true")
        holder = subprocess.Popen(["unshare", "--net", "--pid", "--kill-child", "sh", "-c", script],
                                  cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        try:
            while not pathlib.Path(folder, "started").exists():
                assert holder.poll() is None
                time.sleep(0.1)
            time.sleep(0.5)
            yield children_of(children_of(holder.pid)[0])[0]
        finally:
            # The namespace's first process ends only after all the others have.
            for first in children_of(holder.pid):
                os.kill(first, signal.SIGKILL)
            holder.wait()

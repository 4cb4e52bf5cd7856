"""Debian's sshd and Slurm, started privately on loopback in namespaces of their own."""

import contextlib
import os
import pathlib
import subprocess

import pytest

from harness import write

SLURM_NODES = {"n1": "mit_on", "n2": "mit_off"}


@contextlib.contextmanager
def private_network(script=""):
    """Runs a script that starts servers. Gives a prefix that joins their network."""
    if os.geteuid() != 0:
        pytest.skip("these servers need root")
    # The script is the first process of its namespace, so all of them end with it.
    prologue = ("set -e; ip link set lo up; ip addr add 127.0.0.2/8 dev lo; "
                "mount -t tmpfs tmpfs /run; mkdir /run/sshd\n")
    with open("servers.log", "w") as log:
        keeper = subprocess.Popen(
            ["unshare", "-npf", "--mount-proc", "--kill-child", "sh", "-c",
             f"{prologue}{script}\necho up; read -r _"],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log, text=True)
    try:
        assert keeper.stdout.readline() == "up\n", pathlib.Path("servers.log").read_text()
        yield ["nsenter", f"--net=/proc/{keeper.pid}/ns/net"]
    finally:
        keeper.communicate("")


def make_ssh_keys(folder):
    """Leaves keys, sshd's configuration and the client's, and returns the client's options."""
    folder = pathlib.Path(folder).resolve()
    folder.mkdir(exist_ok=True)
    for name in "host", "user":
        subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder / name],
                       check=True)
    write(folder / "known", "ours " + (folder / "host.pub").read_text())
    write(folder / "sshd", """
        PidFile none
        UsePAM no
        StrictModes no
        PasswordAuthentication no
        KbdInteractiveAuthentication no
        """)
    return ["--ssh-config", write(folder / "ssh", f"""
        Host dead
          Port 1
        Host stranger
          HostKeyAlias unknown
        Host *
          HostName 127.0.0.1
          Port 2222
          HostKeyAlias ours
          UserKnownHostsFile {folder}/known
          StrictHostKeyChecking yes
          IdentityFile {folder}/user
          IdentitiesOnly yes
          IdentityAgent none
          BatchMode yes
        """)]


def sshd_command(folder):
    return (f"/usr/sbin/sshd -e -f {folder}/sshd -h {folder}/host "
            f"-o AuthorizedKeysFile={folder}/user.pub")


def slurm_script(folder):
    """Writes folder/slurm.conf."""
    nodes = "".join(f"NodeName={name} NodeHostname=localhost NodeAddr=127.0.0.1 Port={port} CPUs=1 "
                    f"Features={feature}\n"
                    for port, (name, feature) in enumerate(SLURM_NODES.items(), 17001))
    write(f"{folder}/slurm.conf", "\n".join([
        "ClusterName=test", "SlurmctldHost=localhost", "SlurmUser=root",
        f"AuthInfo=socket={folder}/munge/sock", f"StateSaveLocation={folder}/state",
        f"SlurmdSpoolDir={folder}/%n", f"SlurmctldPidFile={folder}/ctld.pid",
        f"SlurmdPidFile={folder}/%n.pid", "ProctrackType=proctrack/pgid", "TaskPlugin=task/none",
        "MailProg=/bin/true", "ReturnToService=2",
        "SchedulerParameters=batch_sched_delay=0,sched_interval=1",
        "CommunicationParameters=NoInAddrAny,NoCtldInAddrAny", nodes,
        f"PartitionName=p Nodes={','.join(SLURM_NODES)} Default=YES State=UP\n"]))
    return f"""
        cd {folder}; chmod 755 .; mkdir munge state {" ".join(SLURM_NODES)}
        export SLURM_CONF={folder}/slurm.conf PATH=$PATH:/usr/sbin
        mungekey -c -k munge/key
        munged --force --socket {folder}/munge/sock --key-file {folder}/munge/key --log-file \
          {folder}/munge/log --pid-file {folder}/munge/pid --seed-file {folder}/munge/seed >&2
        slurmctld -D >&2 &
        for node in {" ".join(SLURM_NODES)}; do slurmd -D -N $node >&2 & done
        timeout 120 sh -c 'until sinfo -h -o "%D %t" | grep -qx "2 idle"; do sleep 0.2; done'"""

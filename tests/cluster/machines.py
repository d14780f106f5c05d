"""Hosts in network namespaces and a private Slurm, all on this machine."""

import contextlib
import os
import re
import secrets
import shutil
import socket
import subprocess
import tempfile
import time
from pathlib import Path

import pytest
from runs import kill_all_in
from support import ROOT, wait_for


def call(*words, **options):
    done = subprocess.run(
        [str(word) for word in words], capture_output=True, text=True, timeout=60, **options
    )
    assert done.returncode == 0, f"{words}: {done.stderr}"
    return done.stdout.strip()


def require_root_and(*programs):
    if os.geteuid() != 0:
        pytest.skip("this test needs root")
    if missing := [program for program in programs if not shutil.which(program)]:
        pytest.skip(f"not installed: {', '.join(missing)}")


def call_or_skip(*words):
    """For the first privileged command of a fixture: root in a container may lack the right."""
    require_root_and(words[0])
    done = subprocess.run(words, capture_output=True, text=True, timeout=60)
    if done.returncode != 0:
        pytest.skip(f"`{' '.join(words[:3])}` is not permitted here: {done.stderr.strip()}")


class Loopback:
    """This machine as a cluster of one host."""

    def __init__(self):
        self.hub_address = "127.0.0.1"
        self.addresses = {socket.gethostname().split(".")[0]: self.hub_address}
        self.on_hub = []
        self.environment = {}
        self.slurm_settings = "CommunicationParameters=NoInAddrAny,NoCtldInAddrAny"

    def on_host(self, _name):
        return []


class Network:
    """Hosts with their own names and addresses, joined by a bridge that is private too."""

    def __init__(self, count, cleanup):
        self.prefix = f"wcoreset-{secrets.token_hex(4)}-"
        self.hub_address = "192.0.2.100"
        self.addresses = {f"node{k}": f"192.0.2.{k}" for k in range(1, count + 1)}
        self.on_hub = ["ip", "netns", "exec", self.prefix + "hub"]
        self.environment = {
            "OMPI_MCA_btl": "self,tcp",
            "OMPI_MCA_btl_tcp_if_include": "192.0.2.0/24",
            "OMPI_MCA_oob_tcp_if_include": "192.0.2.0/24",
        }
        self.slurm_settings = ""

        for name in ["hub", *self.addresses]:
            call_or_skip("ip", "netns", "add", self.prefix + name)
            cleanup.callback(call, "ip", "netns", "delete", self.prefix + name)
        call_or_skip("ip", "-n", self.prefix + "hub", "link", "add", "lan", "type", "bridge")
        self.connect("hub", self.hub_address)
        for name, address in self.addresses.items():
            self.ip("hub", f"link add to-{name} type veth peer name lan netns {self.prefix}{name}")
            self.ip("hub", f"link set to-{name} master lan up")
            self.connect(name, address)

    def ip(self, name, words):
        call("ip", "-n", self.prefix + name, *words.split())

    def connect(self, name, address):
        for words in [f"address add {address}/24 dev lan", "link set lan up", "link set lo up"]:
            self.ip(name, words)

    def on_host(self, name):
        named = ["unshare", "--uts", "sh", "-c", 'hostname "$0" && exec "$@"', name]
        return ["ip", "netns", "exec", self.prefix + name, *named]


def free_ports(count):
    with contextlib.ExitStack() as stack:
        servers = [
            stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)
        ]
        return [server.getsockname()[1] for server in servers]


class Slurm:
    """A controller and a node on each of the hosts, with 8 pretended CPUs."""

    def __init__(self, hosts, cleanup):
        require_root_and("mungekey", "munged", "slurmctld", "slurmd", "sbatch")
        self.hosts = hosts
        # Not under pytest's folder: munged wants its socket's path short and open to all.
        self.folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="slurm-")))
        self.folder.chmod(0o755)
        cleanup.callback(kill_all_in, self.folder.resolve())
        self.configure()

        call("mungekey", "--create", f"--keyfile={self.folder}/munge-key-file")
        files = ["socket", "key-file", "pid-file", "seed-file"]
        self.spawn(cleanup, "munged", "-F", *(f"--{f}={self.folder}/munge-{f}" for f in files))
        wait_for((self.folder / "munge-socket").exists)
        self.spawn(cleanup, *hosts.on_hub, "slurmctld", "-D")
        for name in hosts.addresses:
            self.spawn(cleanup, *hosts.on_host(name), "slurmd", "-D", "-N", name)
        wait_for(lambda: self.call("sinfo", "--noheader", "--format=%t") == "idle")
        cleanup.callback(self.drain)

    def configure(self):
        folder, hosts = self.folder, self.hosts
        controller_port, node_port = free_ports(2)
        names, addresses = ",".join(hosts.addresses), ",".join(hosts.addresses.values())
        (folder / "cgroup.conf").write_text("CgroupPlugin=cgroup/v1\n")
        for name in hosts.addresses:
            (folder / name).mkdir()
        # A requeued job waits until its credential has expired, by default for two minutes.
        (folder / "slurm.conf").write_text(f"""
            ClusterName=wcoreset
            SlurmUser=root
            AuthInfo=socket={folder}/munge-socket,cred_expire=5
            SlurmctldHost=localhost({hosts.hub_address})
            SlurmctldPort={controller_port}
            SlurmctldPidFile={folder}/controller.pid
            StateSaveLocation={folder}
            SlurmdPort={node_port}
            SlurmdPidFile={folder}/%n/node.pid
            SlurmdSpoolDir={folder}/%n
            SlurmdParameters=config_overrides
            TmpFS={folder}/%n
            {hosts.slurm_settings}
            MailProg=/bin/true
            ProctrackType=proctrack/linuxproc
            SelectType=select/cons_tres
            SelectTypeParameters=CR_CPU
            SchedulerParameters=sched_interval=1,batch_sched_delay=0
            PreemptType=preempt/partition_prio
            PreemptMode=REQUEUE
            NodeName={names} NodeAddr={addresses} CPUs=8
            PartitionName=usual Nodes=ALL Default=YES
            PartitionName=urgent Nodes=ALL PriorityTier=2
        """)

    def environment(self):
        """Without the variables of any real Slurm, in whose job the tests may be running."""
        foreign = ("SLURM", "SBATCH_", "SRUN_", "SQUEUE_", "SCANCEL_", "SINFO_")
        own = {name: value for name, value in os.environ.items() if not name.startswith(foreign)}
        return own | self.hosts.environment | {"SLURM_CONF": f"{self.folder}/slurm.conf"}

    def spawn(self, cleanup, *words):
        with open(self.folder / "daemons.log", "a") as log:
            daemon = subprocess.Popen(
                words, cwd=self.folder, env=self.environment(), stdout=log, stderr=log
            )
        cleanup.callback(daemon.wait, timeout=60)
        cleanup.callback(daemon.terminate)

    def call(self, *words):
        return call(*self.hosts.on_hub, *words, env=self.environment())

    def drain(self):
        self.call("scancel", "--user=root")
        self.wait_until_gone("--user=root")

    def wait_until_gone(self, which_jobs):
        def gone():
            time.sleep(0.1)  # each look starts a program
            return not self.call("squeue", "--noheader", which_jobs)

        wait_for(gone, seconds=120)

    def submit(self, script, *arguments, options=()):
        script = ROOT / "slurm" / script
        return Job(self, self.call("sbatch", "--parsable", *options, script, *arguments))


class Job:
    def __init__(self, slurm, number):
        self.slurm = slurm
        self.number = number
        self.output = Path(f"slurm-{number}.out")

    def fields(self):
        report = self.slurm.call("scontrol", "show", "job", self.number)
        return dict(re.findall(r"(\w+)=(\S*)", report))

    def update(self, setting):
        self.slurm.call("scontrol", "update", f"JobId={self.number}", setting)

    def finish(self, state="COMPLETED", restarts=0, status=None):
        """Waits until the job has left the queue, checks how it ended and gives its output."""
        self.slurm.wait_until_gone(f"--jobs={self.number}")
        fields, output = self.fields(), self.output.read_text()
        assert (fields["JobState"], int(fields["Restarts"])) == (state, restarts), output
        assert status is None or fields["ExitCode"] == f"{status}:0", output
        return output

import json
import pathlib
import re
import socket
import subprocess
import tarfile

import pytest

from harness import mitibench, prose, public_data, write

CPU = "sys/devices/system/cpu"


def status(*arguments, **options):
    return json.loads(mitibench("status", "--json", *arguments, **options).stdout)


def planted(files):
    for name, content in files.items():
        path = pathlib.Path("root", name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode() + b"\n")
    return status("--sysroot", "root")


def counts_in(lscpu):
    def column(name):
        return [int(each) for each in re.findall(rf"^\s*{name}:\s+(\d+)$", lscpu, re.M)]

    sockets = column(r"Socket\(s\)") or [
        column(r"Socket\(s\) per book")[0] * column(r"Book\(s\) per drawer")[0]
        * column(r"Drawer\(s\)")[0]
    ]
    cores = sum(a * b for a, b in zip(column(r"Core\(s\) per socket"), sockets))
    return {"threads": column(r"CPU\(s\)")[0], "cores": cores, "sockets": max(sockets)}


def test_every_public_capture_has_lscpus_counts():
    archives = sorted(public_data("machines").glob("*.tar.gz"))
    assert archives
    for archive in archives:
        lscpu = archive.with_name(archive.name.replace(".tar.gz", ".lscpu")).read_text()
        cpu = status("--sysroot", archive)["cpu"]
        expected = counts_in(lscpu)
        assert {key: cpu[key] for key in expected} == expected, archive.name
        assert cpu["architecture"], archive.name
        for model in set(re.findall(r"Model name:\s+(.*)", lscpu)) - {"-"}:
            assert " ".join(model.split()) in cpu["model"]
        assert "Processor" in mitibench("status", "--all", "--sysroot", archive).stdout
        assert len(mitibench("status", "--sysroot", archive).stdout.splitlines()) <= 24


def test_this_machine_has_lscpus_thread_count():
    listing = subprocess.check_output(["lscpu", "--parse=cpu", "--online"], text=True)
    assert status()["cpu"]["threads"] == len(re.findall(r"^\d", listing, re.M))


def test_every_public_vulnerability_line_is_understood():
    rows = public_data("vulnerability-lines.tsv").read_text().splitlines()[1:]
    # These protect at no cost to an ordinary process.
    free = r"PTE Inversion|via prctl|^Mitigation: __user|L1D private per thread$|VMX|userspace"
    for row in rows:
        name, text = row.split("\t")[:2]
        entry = planted({f"{CPU}/vulnerabilities/{name}": text})["vulnerabilities"][name]
        assert entry["text"] == text
        allowed = {
            "Not": {"unaffected"},
            "Unk": {"unknown"},
            "Vul": {"vulnerable"},
        }.get(text[:3], {"vulnerable"} if "Full AMD" in text else {"protected", "partial"})
        assert entry["protection"] in allowed, row
        if text.startswith("Mitigation") and not re.search(free, text):
            assert entry["mechanisms"] + entry["guest_mechanisms"], row
        if text in ("Not affected", "Vulnerable"):
            assert not entry["mechanisms"], row


@pytest.mark.parametrize("name, text, protection, mechanisms", [
    ("spec_rstack_overflow", "Vulnerable: Safe RET, no microcode", "vulnerable", "safe-ret"),
    ("spec_rstack_overflow", "Vulnerable: Microcode, no safe RET", "vulnerable", ""),
    ("spec_rstack_overflow", "Mitigation: IBPB on VMEXIT only", "partial", ""),
    ("spec_rstack_overflow", "Mitigation: IBPB", "protected", "entry-ibpb"),
    ("mds", "Mitigation: Clear CPU buffers; SMT vulnerable", "partial", "verw"),
    ("mds", "Vulnerable: Clear CPU buffers attempted, no microcode; SMT disabled",
     "vulnerable", "verw"),
    ("mmio_stale_data", "Mitigation: Clear CPU buffers; SMT disabled", "protected", ""),
    ("tsa", "Vulnerable: No microcode", "vulnerable", ""),
    ("tsa", "Mitigation: Clear CPU buffers: VM", "partial", ""),
    ("l1tf", "Mitigation: PTE Inversion", "protected", ""),
    ("spec_store_bypass", "Mitigation: Speculative Store Bypass disabled", "protected", "ssbd"),
    ("spec_store_bypass", "Mitigation: Speculative Store Bypass disabled via prctl",
     "protected", ""),
    ("spectre_v2", "Vulnerable: eIBRS with unprivileged eBPF", "vulnerable", "eibrs"),
    ("spectre_v2", "Mitigation: Enhanced / Automatic IBRS; IBPB: conditional; BHI: Retpoline",
     "protected", "eibrs"),
    ("spectre_v2", "Mitigation: IBRS; IBPB: always-on; STIBP: forced; RSB filling; BHI: SW loop",
     "protected", "ibrs rsb-fill ibpb stibp bhb-clear"),
    ("spectre_v2", "Mitigation: Retpolines; IBRS_FW; BHI: Vulnerable, KVM: SW loop",
     "partial", "retpoline"),
    ("spectre_v2", "Mitigation: CSV2, but not BHB", "partial", ""),
    ("indirect_target_selection", "Mitigation: Vulnerable, KVM: Not affected", "partial", ""),
    ("brand_new", "Hardened: by a method from the future", "unknown", ""),
])
def test_protection_and_payment_are_separate(name, text, protection, mechanisms):
    found = planted({f"{CPU}/vulnerabilities/{name}": text})
    entry = found["vulnerabilities"][name]
    assert (entry["text"], entry["protection"]) == (text, protection)
    assert entry["mechanisms"] == found["mechanisms"] == mechanisms.split()


def test_forced_pti_shows_in_the_flags_and_a_mere_feature_does_not():
    found = planted({
        "proc/cpuinfo": "processor\t: 0\nflags\t\t: fpu pti ssbd ibrs stibp",
        f"{CPU}/vulnerabilities/meltdown": "Not affected",
        f"{CPU}/vulnerabilities/spec_store_bypass": "Vulnerable",
    })
    assert found["mechanisms"] == found["vulnerabilities"]["meltdown"]["mechanisms"] == ["pti"]


def test_ssbd_forced_by_seccomp_is_shown():
    found = planted({"proc/self/status": "Speculation_Store_Bypass:\tthread force mitigated"})
    assert found["mechanisms"] == ["ssbd"]
    assert "seccomp" in prose(
        mitibench("status", "--all", "--sysroot", "root").stdout)


def workstation():
    edid = bytearray(128)
    edid[54:72] = b"\0\0\0\xff\0SECRET-EDID\n "
    edid[72:90] = b"\0\0\0\xfc\0DELL U2720Q\n "
    files = {
        "proc/cpuinfo": "processor\t: 0\nmodel name\t: Test CPU\nmicrocode\t: 0xb4\n"
                        "Serial\t\t: SECRET",
        "proc/cmdline": f"root=UUID=SECRET nopti ip=SECRET who={socket.gethostname()} -- SECRET",
        "proc/meminfo": "MemTotal:       16303428 kB",
        "proc/mounts": "SECRET:/x / nfs4 rw,noatime,addr=SECRET 0 0\n"
                       "/dev/b /media/SECRET vfat rw 0 0",
        "proc/sys/kernel/osrelease": "6.1.0",
        "etc/os-release": 'PRETTY_NAME="Test Linux"',
        f"{CPU}/cpu0/cpufreq/scaling_governor": "powersave",
        f"{CPU}/smt/control": "on",
        "sys/class/dmi/id/board_vendor": "ASUS",
        "sys/class/dmi/id/board_name": "X99-A",
        "sys/class/dmi/id/board_serial": "SECRET",
        "sys/class/dmi/id/bios_version": "3902",
        "sys/block/sda/device/uevent": "",
        "sys/block/sda/device/model": "Fast SSD",
        "sys/block/sda/size": "1000000000",
        "sys/block/sda/queue/scheduler": "none [bfq]",
        "sys/class/drm/card0/device/uevent": "DRIVER=i915",
        "sys/class/drm/card0-DP-1/status": "connected",
        "sys/class/drm/card0-DP-1/modes": "3840x2160\n1920x1080",
        "sys/class/drm/card0-DP-1/edid": bytes(edid),
        "usr/share/misc/pci.ids": "#\n8086  Intel\n\t0001  Bridge\n\t0002  UHD\n\t0003  HDA\n"
                                  "9999  Other\n\t0004  Wrong",
    }
    for slot, (kind, device) in enumerate([(6, 1), (3, 2), (4.03, 3), (2, 4), (2, 4)]):
        folder = f"sys/bus/pci/devices/0000:00:0{slot}.0"
        files[f"{folder}/class"] = "0x" + f"{kind:05.2f}".replace(".", "") + "00"
        files[f"{folder}/vendor"] = "0x8086"
        files[f"{folder}/device"] = f"0x000{device}"
    return planted(files)


def test_hardware_and_software():
    found = workstation()
    assert found["hardware"] == {
        "Processor": "Test CPU", "Motherboard": "ASUS X99-A (3902 BIOS)", "Chipset": "Intel Bridge",
        "Memory": "16GB", "Disk": "512GB Fast SSD", "Graphics": "Intel UHD", "Audio": "Intel HDA",
        "Monitor": "DELL U2720Q", "Network": "2 x Intel device 0004",
    }
    assert found["software"]["Screen Resolution"] == "3840x2160"
    assert found["software"]["Display Driver"] == "i915"
    assert found["software"]["OS"] == "Test Linux"
    assert found["software"]["Compiler"] is None
    assert found["details"]["disk-scheduler"] == "sda: bfq"
    assert found["details"]["disk-mount-options"] == "rw,noatime"
    assert (found["cpu"]["governor"], found["cpu"]["microcode"]) == ("powersave", "0xb4")
    assert found["cpu"]["threads"] is None


def without_cmdline(found):
    del found["kernel"]["cmdline"]
    return found


def test_a_capture_names_nobody():
    original = workstation()
    mitibench("status", "--sysroot", "root", "--capture", "c.tar.gz")
    with tarfile.open("c.tar.gz") as archive:
        for member in filter(tarfile.TarInfo.isfile, archive):
            assert b"SECRET" not in archive.extractfile(member).read(), member.name
    replayed = status("--sysroot", "c.tar.gz")
    assert replayed["kernel"]["cmdline"] == "root=... nopti ip=... who=..."
    assert without_cmdline(replayed) == without_cmdline(original)


def test_a_capture_of_this_machine_replays():
    environment = {"CFLAGS": "-O3", "API_TOKEN": "SECRET", "XDG_CURRENT_DESKTOP": "KDE"}
    live = status("--capture", "c.tar.gz", env=environment)
    assert "CFLAGS=-O3" in live["details"]["environment-variables"]
    assert "SECRET" not in json.dumps(live)
    assert live["software"]["Desktop"] == "KDE"
    assert re.match("GCC|Clang", live["software"]["Compiler"])
    assert without_cmdline(status("--sysroot", "c.tar.gz")) == without_cmdline(live)


def test_status_fits_80_columns():
    assert max(map(len, mitibench("status").stdout.splitlines())) <= 80


@pytest.mark.parametrize("path", ["missing", ".", "notes.txt"])
def test_what_is_no_capture_is_refused(path):
    pathlib.Path("notes.txt").write_text("hello")
    assert path in mitibench("status", "--sysroot", path, status=2).stderr


def test_the_python_in_path_is_asked_for_its_version(tmp_path):
    write("shims/python3", "#!/bin/sh\necho Python 3.1.1\n").chmod(0o755)
    printed = mitibench("status", "--json", env={"PATH": str(tmp_path / "shims")}).stdout
    assert json.loads(printed)["details"]["python"] == "Python 3.1.1"


GUEST = "processor : 0\ncpu family : 25\nflags : fpu hypervisor"
ZEN_5 = "processor : 0\ncpu family : 26\nflags : fpu"
TSA = "Vulnerable: Clear CPU buffers attempted, no microcode"


@pytest.mark.parametrize("file, text, cpuinfo, mechanisms, for_guests, protection", [
    ("tsa", TSA, GUEST, ["verw"], [], "vulnerable"),
    ("tsa", TSA, ZEN_5, [], [], "vulnerable"),
    ("spec_rstack_overflow", "Mitigation: IBPB on VMEXIT only", ZEN_5, [], ["guest-ibpb"],
     "protected"),
    ("spec_rstack_overflow", "Mitigation: IBPB on VMEXIT only", GUEST, [], ["guest-ibpb"],
     "partial"),
    ("spec_rstack_overflow", "Mitigation: Reduced Speculation", ZEN_5, [], ["guest-spec-reduce"],
     "protected"),
    ("spectre_v2", "Mitigation: Indirect Branch Restricted Speculation, IBRS_FW", GUEST, ["ibrs"],
     [], "protected"),
    ("spectre_v2", "Mitigation: Load fences, IBRS (kernel)", GUEST, ["ibrs"], [], "protected"),
    ("spectre_v2", "Mitigation: Retpolines, IBRS_FW", GUEST, ["retpoline"], [], "protected"),
    ("spectre_v1", "Mitigation: Load fences, usercopy/swapgs barriers", GUEST, ["swapgs-fence"], [],
     "protected"),
    ("spectre_v2", "Vulnerable: Unprivileged eBPF enabled", "", ["bhb-clear"], [], "vulnerable"),
])
def test_what_kernels_really_do(file, text, cpuinfo, mechanisms, for_guests, protection):
    found = planted({f"{CPU}/vulnerabilities/{file}": text, "proc/cpuinfo": cpuinfo})
    assert found["vulnerabilities"][file] == {
        "text": text, "protection": protection, "mechanisms": mechanisms,
        "guest_mechanisms": for_guests}
    assert found["mechanisms"] == mechanisms


def test_stibp_that_is_always_on_is_not_called_off():
    planted({f"{CPU}/vulnerabilities/spectre_v2":
             "Mitigation: Retpolines; IBPB: conditional; STIBP: always-on",
             f"{CPU}/smt/active": "1",
             "proc/self/status": "SpeculationIndirectBranch: conditional enabled"})
    assert "STIBP is always on here" in prose(
        mitibench("status", "--all", "--sysroot", "root").stdout)


def test_the_short_answer_starts_no_other_program():
    write("bin/python3", "#!/bin/sh\n: > asked\n")
    pathlib.Path("bin/python3").chmod(0o755)
    path = {"PATH": str(pathlib.Path("bin").resolve())}
    mitibench("status", env=path)
    assert not pathlib.Path("asked").exists()
    mitibench("status", "--all", env=path)
    assert pathlib.Path("asked").exists()

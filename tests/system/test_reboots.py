"""--on reboot, inside a machine that really reboots."""

import shutil

import pytest

from harness import codes, lines_of, results, write
from machine import Machine, copy_kernel, copy_libraries

RUN = "mitibench run --on reboot -o r.mitibench "
NULL = RUN + "syscall/null -c off -c default --rounds 1 "


@pytest.mark.parametrize("method", ["kexec", "grub", "systemd-boot"])
def test_a_whole_run(method):
    # The boot loader in use is the default, so only kexec needs naming.
    command = NULL + ("--boot-method kexec" if method == "kexec" else "")
    machine = Machine(
        prepare="echo '# my own entries' > /boot/grub/custom.cfg",
        first=f"{command} --dry-run; {command} --yes",
        uefi=method == "systemd-boot")
    machine.run()

    assert f"5 times by {method}" in machine.log
    assert "unprotected against" in machine.log and "spectre_v2" in machine.log
    assert {"kexec": "run kexec -a -l /boot/vmlinuz", "grub": "run grub-reboot",
            "systemd-boot": "run bootctl set-oneshot"}[method] in machine.log
    ours = machine.boots[1:-1]
    assert len(ours) == 4 and all("mitibench.boot=" in line for line in ours)
    assert sum("mitigations=off" in line for line in ours) == 2
    machine.assert_as_it_began()

    document = machine.report
    off, default = document["runs"]
    assert "retpoline" in default["mechanisms"] and not off["mechanisms"]
    assert off["emulated"] and default["emulated"]
    assert [result["n"] for result in results(document).values()] == [1, 1]
    assert document["overall"] and "unfinished" not in codes(document)


def test_a_sweep_of_two_installed_kernels(newer_kernel):
    new = newer_kernel.name.removeprefix("vmlinuz-")
    machine = Machine(
        prepare=f"cp -r /mnt/kernel/boot /; cp -r /mnt/kernel/{new} /lib/modules/; "
                f"depmod {new}; update-initramfs -c -k {new}",
        first=NULL + f"--kernel $(uname -r) --kernel {new} --yes")
    copy_kernel(newer_kernel, machine.share / "kernel")
    machine.run()

    ours = machine.boots[1:-1]
    assert len(ours) == 8 and sum(new in line for line in ours) == 4
    machine.assert_as_it_began()
    document = machine.report
    change = document["changes"][0]
    assert change["from"] in machine.boots[0] and change["to"] == new
    assert [(run["context"]["kernel"], run["config"], "retpoline" in run["mechanisms"])
            for run in document["runs"]] == [
        (change["from"], "off", False), (change["from"], "default", True),
        (new, "off", False), (new, "default", True)]
    assert [each["n"] for each in document["tests"][0]["results"]] == [1] * 4


def test_the_host_is_switched_and_its_kvm_guest_is_not():
    machine = Machine(
        cpu="qemu64,+svm,+npt",
        prepare="cp -r /mnt/qemu/usr /",
        first=f"""
            mkdir /etc/systemd/system/mitibench-reboot.service.d
            printf '[Service]\\nExecStartPre=/sbin/modprobe kvm-amd\\n' \\
                > /etc/systemd/system/mitibench-reboot.service.d/kvm.conf
            modprobe kvm-amd
            {NULL} --inside guest --trials 1 --vcpus 1 --memory 300M --disk 256M \\
                --boot-timeout 15m --yes""")
    qemu = shutil.which("qemu-system-x86_64")
    copy_libraries(qemu, machine.share)
    for source, target in [(qemu, "bin"), ("/usr/share/seabios/bios-256k.bin", "share/seabios"),
                           ("/usr/share/qemu/linuxboot_dma.bin", "share/qemu"),
                           ("/usr/share/qemu/kvmvapic.bin", "share/qemu")]:
        (machine.share / "qemu/usr" / target).mkdir(parents=True, exist_ok=True)
        shutil.copy(source, machine.share / "qemu/usr" / target)
    machine.run()

    assert sum("mitigations=off" in line for line in machine.boots) == 2
    assert machine.boots[-1] == machine.boots[0]
    document = machine.report
    off, default = document["runs"]
    assert "retpoline" in default["mechanisms"] and not off["mechanisms"]
    assert "retpoline" in off["state"]["guest"]["mechanisms"]
    assert off["state"]["guest"]["vulnerabilities"] == default["state"]["guest"]["vulnerabilities"]
    assert off["emulated"] and default["emulated"] and "guest" not in codes(document)
    assert [result["n"] for result in results(document).values()] == [1, 1]
    assert "the work ran in its guest" in document["comparisons"][0]["headline"]


def test_a_power_cut_and_a_panic_lose_nothing():
    # The trials count up on the share. The third says so and hangs, and the power is cut.
    script = ("echo >> /mnt/calls; n=$(wc -l < /mnt/calls); echo value $n $KEPT; "
              "[ $n != 3 ] || { touch /mnt/stalled; sleep 9999; }; [ $KEPT$PWD = yes/root ]")
    machine = Machine(first=(
        f"KEPT=yes {RUN} --yes -c off -c broken:cmdline=rdinit=/missing --rounds 1 --warmup 0 "
        f"--trials 3 --read 'value (\\S+)' --better lower -- sh -c '{script}'"))
    machine.run(cut_power_when=(machine.share / "stalled").exists)
    cut_at = len(machine.boots)
    machine.run()

    assert machine.boots[cut_at] == machine.boots[0]
    assert "Kernel panic" in "".join(lines_of("console.log"))
    # Each panic ends in the default entry, and there are no more than two.
    assert machine.boots[:cut_at].count(machine.boots[0]) == 3
    machine.assert_as_it_began()
    found = results(machine.report)
    assert found["off"]["samples"] == [pytest.approx((1 + 2 + 4 + 5 + 6) / 5)]
    assert "went down" in found["off"]["reason"]
    assert found["broken"]["status"] == "failed" and "default entry" in found["broken"]["reason"]


def test_refusals_and_abort():
    machine = Machine(
        first=f"""
            try() {{ {NULL} --yes "$@"; echo "refused $?"; }}
            {NULL} --boot-method kexec; echo "refused $?"
            try --boot-method systemd-boot
            try --boot-method kexec -o /tmp/r.mitibench
            grub-reboot 0; try; grub-editenv - unset next_entry
            cp /boot/grub/grub.cfg kept; sed -i s/next_entry/other/g /boot/grub/grub.cfg; try
            cp kept /boot/grub/grub.cfg
            mkdir fake; printf '#!/bin/sh\\necho lvm\\n' > fake/grub-probe; chmod +x fake/grub-probe
            (PATH=$PWD/fake:$PATH; try)
            try -c no-user-kernel
            sed 's/^vendor_id.*/vendor_id : AuthenticAMD/; s/^flags.*/& ibrs_enhanced/' \\
                /proc/cpuinfo > cpu
            mount --bind cpu /proc/cpuinfo; try --boot-method kexec
            (PATH=$PWD/fake:$PATH; try); umount /proc/cpuinfo
            systemd-inhibit --what=shutdown {NULL} --yes; echo "refused $?"
            # As if this boot's line had been edited at the menu: the default entry is not it.
            echo "$(cat /proc/cmdline) typed=1" > line; mount --bind line /proc/cmdline
            {RUN} --yes -c off -- sh -c \\
                'systemd-inhibit --list > /mnt/locks; touch /mnt/running; sleep 9999'""",
        prepare="grub-reboot 0; grub-editenv - unset next_entry",
        each="""
            if [ $(wc -l < /mnt/boots) = 3 ]; then
                until [ -e /mnt/running ]; do sleep 1; done
                mitibench abort
            fi""")
    machine.run()

    assert machine.log.count("refused 2") == 10
    for cause in ["Add --yes", "not booted by systemd-boot", "would not outlast",
                  "already set to boot", "would be ignored", "would stick", "need Linux 6.17",
                  "Automatic IBRS", "not suit this CPU", "is not shut down now"]:
        assert cause in machine.log
    assert any("mitibench" in line and "sleep" in line for line in lines_of("share/locks"))
    assert len(machine.boots) == 5 and machine.boots[3] == machine.boots[0]
    machine.assert_as_it_began(typed=" typed=1")
    assert "unfinished" in codes(machine.report)


# Each spoils one step of leaving the run, in a boot with the mitigations off. A mount ends with it.
FAULTS = {
    "undo": "mount --bind /boot/grub /boot/grub; mount -o remount,bind,ro /boot/grub",
    "save": "d=/var/lib/mitibench; mount --bind $d $d; mount -o remount,bind,ro $d",
    "crash": "mount --bind /root/crashing /opt/mitibench/mitibench",
    "refused": "echo reboot -i > /run/refused; mount --bind /root/refusing /bin/systemctl",
    "stuck": "printf 'reboot -i\\nreboot --force\\n' > /run/refused; "
             "mount --bind /root/refusing /bin/systemctl",
    "lost": "rm /var/lib/mitibench/reboot.json",
}


def leave_with_faults(*names):
    """A run for each fault. Its result is deleted in its first boot, so that it must leave."""
    begin = f"{NULL} --yes"
    machine = Machine(first=begin, prepare="""
        cp /bin/systemctl /root/systemctl
        printf '#!/bin/sh\\nkill -SEGV $$\\n' > crashing
        printf '#!/bin/sh\\n! grep -qx "$*" /run/refused && exec /root/systemctl "$@"\\n' > refusing
        chmod +x crashing refusing; cp -r /mnt/faults .
        mkdir /etc/systemd/system/mitibench-reboot.service.d
        printf '[Service]\\nExecStartPre=/bin/sh /root/faults/plant\\n' \\
            > /etc/systemd/system/mitibench-reboot.service.d/fault.conf""", each=f"""
        if grep -q mitibench.boot= /proc/cmdline; then
            until [ -e /run/motd.d/mitibench ]; do sleep 1; done
            cat /run/motd.d/mitibench; /root/systemctl reboot; sleep 999
        fi
        while [ -e /etc/systemd/system/mitibench-reboot.service ]; do sleep 1; done
        while systemctl -q is-active mitibench-reboot; do sleep 1; done
        # A record that could not be deleted has to be cleared by hand, as the next run would say.
        [ ! -e /var/lib/mitibench/reboot.json ] || mitibench abort
        [ ! -s faults/left ] || {{ {begin}; sleep 999; }}""")
    write(machine.share / "faults/left", "".join(FAULTS[name] + "\n" for name in names))
    write(machine.share / "faults/plant", """
        grep -q mitibench.boot= /proc/cmdline || exit 0
        cd /root; rm -f r.mitibench*
        fault=$(head -1 faults/left); sed -i 1d faults/left; sync; eval "$fault"
        """)
    machine.run()
    assert len(machine.boots) == 2 * len(names) + 1
    assert set(machine.boots[::2]) == {machine.boots[0]}
    assert all("mitibench.boot=" in line for line in machine.boots[1::2])
    return machine


@pytest.mark.sample
def test_an_entry_that_cannot_be_undone_still_ends_on_the_default():
    leave_with_faults("undo").assert_as_it_began()


def test_every_other_way_out_ends_on_the_default_or_raises_the_alarm():
    machine = leave_with_faults("save", "crash", "refused", "stuck")
    machine.assert_as_it_began()
    assert machine.log.count("The machine is booted as it was") == 1
    assert "may be OFF. Reboot it now" in machine.log


def test_a_lost_record_of_the_run_ends_on_the_default():
    assert "may be OFF" not in leave_with_faults("lost").log


def test_attribute_goes_on_through_reboots():
    machine = Machine(first="mitibench attribute syscall/null --on reboot --boot-method kexec "
                            "--rounds 1 --yes -o r.mitibench")
    machine.run()

    machine.assert_as_it_began()
    (attribution,) = machine.report["attributions"]
    groups = [part["parameters"] for part in attribution["mechanisms"][:-1]]
    assert "spectre_v2=off" in groups and "unfinished" not in codes(machine.report)
    assert len(machine.boots[1:-1]) == 2 + len(groups) + len(groups) + 2
    assert attribution["no_shares"]["syscall/null"]

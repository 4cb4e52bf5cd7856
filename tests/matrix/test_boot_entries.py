"""Boot entries as other distributions write them, in a machine that really reboots."""

import pathlib
import re
import shutil

from foreign import command_in
from harness import write
from machine import Machine, base_disk
from packages import call
from tools.debian import unpacked

RUN = "mitibench run --on reboot -o r.mitibench syscall/null -c off -c default --rounds 1"
CMDLINE = "root=/dev/vda3 rw console=ttyS0 quiet cryptomgr.notests"


def machine_booted_after(prepare):
    """Its boots count from the first one after `prepare`."""
    return Machine(prepare=f"set -e\n{prepare}\nrm /mnt/boots; systemctl reboot; sleep 999",
                   first=f"{RUN} --dry-run; {RUN} --yes", uefi=True)


def check_a_whole_run(machine, *planned):
    machine.run()
    for text in planned:
        assert text in machine.log
    ours = machine.boots[1:-1]
    assert len(ours) == 4 and sum("mitigations=off" in line for line in ours) == 2
    machine.assert_as_it_began()
    off, default = machine.report["runs"]
    assert "retpoline" in default["mechanisms"] and not off["mechanisms"]


def test_systemd_boot_as_arch_writes_it():
    machine = machine_booted_after(f"""
        cd /efi; rm -r loader/entries/* $(cat /etc/machine-id)
        cp /boot/vmlinuz-* vmlinuz-linux; cp /boot/initrd.img-* initramfs-linux.img
        entry() {{ printf 'title Arch\\nlinux /%s\\ninitrd /%s\\noptions {CMDLINE}\\n' "$@"; }}
        entry vmlinuz-linux initramfs-linux.img > loader/entries/arch.conf
        entry vmlinuz-linux missing-fallback.img > loader/entries/arch-fallback.conf
        entry vmlinuz-linux-lts missing-lts.img > loader/entries/a-lts.conf
        echo 'default arch.conf' > loader/loader.conf""")
    check_a_whole_run(machine, "    linux /vmlinuz-linux\n    initrd /initramfs-linux.img\n")


def make_unified_image(path):
    pathlib.Path("parts").mkdir()
    for source in "/boot", "/usr/lib/systemd/boot/efi/linuxx64.efi.stub":
        call("debugfs", "-R", f"rdump {source} parts", f"{base_disk()}?offset={128 << 20}")
    sections = {".osrel": write("parts/release", "ID=debian\nPRETTY_NAME=Debian\nVERSION_ID=12\n"),
                ".cmdline": write("parts/cmdline", CMDLINE),
                ".linux": next(pathlib.Path("parts/boot").glob("vmlinuz-*")),
                ".initrd": next(pathlib.Path("parts/boot").glob("initrd.img-*"))}
    stub = "parts/linuxx64.efi.stub"
    address = int(re.search(r"ImageBase\s+(\w+)", call("objdump", "-p", stub))[1], 16) + (1 << 20)
    options = []
    for name, file in sections.items():
        options += [f"--add-section={name}={file}", f"--change-section-vma={name}={address}"]
        address += (file.stat().st_size | 0xFFF) + 1
    call("objcopy", *options, stub, path)


def test_a_unified_kernel_image_with_a_command_line_of_its_own():
    machine = machine_booted_after("""
        cd /efi; rm -r loader/entries/* $(cat /etc/machine-id)
        mkdir -p EFI/Linux; cp /mnt/debian.efi EFI/Linux
        echo 'default debian.efi' > loader/loader.conf""")
    make_unified_image(machine.share / "debian.efi")
    check_a_whole_run(machine, "    efi /EFI/Linux/debian.efi\n")


def test_grub_with_bls_entries_as_fedora_has_them():
    machine = machine_booted_after(f"""
        cp /mnt/grub.efi /efi/EFI/BOOT/BOOTX64.EFI; cp /mnt/grub.cfg /boot/grub
        mkdir -p /boot/loader/entries
        printf 'title Usual\\nversion %s\\nlinux %s\\ninitrd %s\\noptions {CMDLINE}\\n' \\
            $(uname -r) /boot/vmlinuz-* /boot/initrd.img-* > /boot/loader/entries/usual.conf
        grub-reboot 0; grub-editenv - set saved_entry=usual next_entry=""")
    write(machine.share / "grub.cfg", """
        load_env
        set default="${saved_entry}"
        if [ "${next_entry}" ]; then
            set default="${next_entry}"
            set next_entry=
            save_env next_entry
        fi
        set timeout=0
        blscfg --path /boot/loader/entries/
        """)
    # GRUB has had blscfg since 2.14. Before that it was Fedora's own patch.
    root = unpacked("grub", "sid", "amd64", ["grub2-common", "grub-efi-amd64-bin"])
    call(*command_in(root, "usr/bin/grub-mkimage"), "-O", "x86_64-efi", "-o", "grub.efi", "-d",
         root / "usr/lib/grub/x86_64-efi", "-p", "(,gpt3)/boot/grub",
         *"part_gpt ext2 normal linux blsuki loadenv test gzio".split())
    shutil.move("grub.efi", machine.share)
    check_a_whole_run(machine, "write /boot/loader/entries/a-mitibench-once.conf")

core_sources += files(
  'cmdline.c',
  'config.c',
  'expectation.c',
  'guest/guest.c',
  'guest/initramfs.c',
  'guest/modules.c',
  'guest/qemu.c',
  'guest/shape.c',
  'guest/virtiofs.c',
  'host.c',
  'kernel.c',
  'preset.c',
  'reboot/changes.c',
  'reboot/grub.c',
  'reboot/journey.c',
  'reboot/kexec.c',
  'reboot/loader.c',
  'reboot/reboot.c',
  'reboot/systemd_boot.c',
)
shared_sources += files(
  'smt.c',
)

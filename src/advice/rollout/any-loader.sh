# shellcheck shell=sh
with_any_loader() {
    if cat /sys/firmware/efi/efivars/LoaderInfo-* 2>/dev/null | tr -d '\000' | grep -aq systemd-boot; then
        with_systemd_boot "$1"
    elif command -v grubby >/dev/null; then
        with_grubby "$1"
    else
        with_grub "$1"
    fi
}

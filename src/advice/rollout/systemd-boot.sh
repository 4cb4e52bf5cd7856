# shellcheck shell=sh disable=SC2154,SC2034 # common.sh shares its variables.
root_in() {
    LINE=$1 NAMES=root ADD='' ONLY=1 awk "$editor"
}

# An entry's parameters stand after the key "options". /etc/kernel/cmdline has no key.
entry_parameters() {
    sed -n "/^[[:space:]]*#/d; s/^[[:space:]]*$2//p" "$1" | tr '\r\n' '  '
}

# The new words go on the first such line.
entry_rewrite() {
    adding=$to
    tr -d '\r' <"$1" | while IFS= read -r line || [ -n "$line" ]; do
        if printf '%s\n' "$line" | sed '/^[[:space:]]*#/d' | grep -q "^[[:space:]]*$2"; then
            line=$(line_with "$line" "$adding") adding=
        fi
        printf '%s\n' "$line"
    done >"$1.mitibench"
    sync "$1.mitibench"
    mv "$1.mitibench" "$1"
}

entry_change() {
    present=$(words_in "$(entry_parameters "$1" "$2")")
    if [ "$present" = "$from" ]; then
        [ "$action" = undo ] || require_advised_machine
        entry_rewrite "$1" "$2"
        changed=1
    elif [ "$present" != "$to" ]; then
        printf '%s has other parameters, and is left as it is: %s\n' "$1" "$present" >&2
        return 0
    fi
    entries=1
}

with_systemd_boot() {
    if cat /sys/firmware/efi/efivars/LoaderEntrySelected-* 2>/dev/null | tr -d '\000' | grep -aq '\.efi$'; then
        refuse "This machine boots a unified kernel image. Put '$to' in /etc/kernel/cmdline, in place of '$from', and build the image again."
    fi
    root=$(root_in "$(cat /proc/cmdline)") entries=
    # An entry with another root belongs to another system.
    for entry in /boot/loader/entries/*.conf /efi/loader/entries/*.conf /boot/efi/loader/entries/*.conf; do
        [ -f "$entry" ] || continue
        parameters=$(entry_parameters "$entry" 'options[[:space:]]')
        if [ -n "$parameters" ] && [ "$(root_in "$parameters")" = "$root" ]; then
            entry_change "$entry" 'options[[:space:]]'
        fi
    done
    [ -n "$entries" ] || refuse 'No boot entry of this system was found. Run this as root, with the boot partition mounted.'
    # The entries of later kernels are made from this file.
    [ ! -s /etc/kernel/cmdline ] || entry_change /etc/kernel/cmdline ''
}

# shellcheck shell=sh disable=SC2154,SC2034 # common.sh shares its variables.
# GRUB gets a file of its own, so that the undo only has to remove that.
grub_addition=/etc/default/grub.d/zz-mitibench.cfg
grub_source_line="[ ! -f $grub_addition ] || . $grub_addition"

grub_addition_text() {
    cat <<END
# Written for 'mitibench advise'. It assumes that $assumption.
# To undo it, remove this file and make GRUB's menu again.
mitibench_edit() { LINE=\$1 NAMES='$names' ADD=\$2 ONLY= awk '$editor'; }
GRUB_CMDLINE_LINUX=\$(mitibench_edit "\${GRUB_CMDLINE_LINUX-}" '$new_words')
GRUB_CMDLINE_LINUX_DEFAULT=\$(mitibench_edit "\${GRUB_CMDLINE_LINUX_DEFAULT-}" '')
END
}

grub_remove_addition() {
    rm "$grub_addition"
    if grep -qxF "$grub_source_line" /etc/default/grub; then
        sed -i --follow-symlinks '/zz-mitibench\.cfg ] || /d' /etc/default/grub
    fi
    "$make_menu" -o "$menu"
}

grub_apply() {
    require_advised_machine
    mkdir -p "${grub_addition%/*}"
    grub_addition_text >"$grub_addition"
    # Not every distribution's GRUB reads that folder.
    if ! grep -qF default/grub.d "$make_menu" && ! grep -qxF "$grub_source_line" /etc/default/grub; then
        [ -z "$(tail -c 1 /etc/default/grub)" ] || echo >>/etc/default/grub
        echo "$grub_source_line" >>/etc/default/grub
    fi
    if ! "$make_menu" -o "$menu" || ! grep -qF -e "$new_words" "$menu"; then
        grub_remove_addition
        refuse "The parameters did not reach $menu, so the change was taken back."
    fi
}

with_grub() {
    make_menu=$(command -v grub-mkconfig || command -v grub2-mkconfig) ||
        refuse 'grub-mkconfig was not found. Run this as root, on a machine that boots by GRUB.'
    menu=/boot/grub/grub.cfg
    [ ! -f /boot/grub2/grub.cfg ] || menu=/boot/grub2/grub.cfg
    [ -w "$menu" ] || refuse "$menu cannot be written. Run this as root."
    if grep -qs '^GRUB_ENABLE_BLSCFG=.\?true' /etc/default/grub; then
        refuse "This GRUB takes its parameters from boot entries. Use '--emit grubby'."
    fi
    if [ ! -f "$grub_addition" ]; then
        [ "$1" = apply ] || return 0
        grub_apply
    elif ! grep -qF -e "'$new_words')" "$grub_addition"; then
        refuse "$grub_addition holds other advice. Undo that first, and reboot."
    else
        [ "$1" = undo ] || return 0
        grub_remove_addition
    fi
    changed=1
}

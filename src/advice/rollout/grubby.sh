# shellcheck shell=sh disable=SC2154,SC2034 # common.sh shares its variables.
grubby_words() {
    words_in "$(grubby --info=DEFAULT | sed -n 's/^args="\(.*\)"$/\1/p')"
}

with_grubby() {
    command -v grubby >/dev/null || refuse 'grubby was not found. Run this as root.'
    # grubby hands its arguments on to sed.
    case $old_words in
        *[!A-Za-z0-9_.,=\ -]*) refuse "grubby could not put back '$old_words'. Change it by hand." ;;
    esac
    present=$(grubby_words)
    [ "$present" != "$to" ] || return 0
    [ "$present" = "$from" ] ||
        refuse "The default boot entry has '$present', not '$from'. Run 'mitibench advise' again."
    [ "$1" = undo ] || require_advised_machine
    [ -z "$from" ] || grubby --update-kernel=ALL --remove-args="$from"
    [ -z "$to" ] || grubby --update-kernel=ALL --args="$to"
    [ "$(grubby_words)" = "$to" ] || refuse "grubby did not set '$to'. See 'grubby --info=ALL'."
    changed=1
}

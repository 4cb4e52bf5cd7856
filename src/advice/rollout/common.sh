# shellcheck shell=sh disable=SC2154 # mitibench writes the values above this part.
refuse() {
    printf '%s\n' "$*" >&2
    exit 1
}

# Prints LINE without the parameters in NAMES, and with ADD before init's arguments. With ONLY set,
# it prints just those parameters. A quoted value may hold spaces.
# shellcheck disable=SC2016 # It is awk's program.
editor='BEGIN {
    line = ENVIRON["LINE"]
    while (match(line, /^[ \t]*([^ \t"]|"[^"]*"|"[^"]*$)+/)) {
        piece = word = substr(line, 1, RLENGTH)
        rest = substr(line, RLENGTH + 1)
        sub(/^[ \t]+/, "", word)
        if (word == "--") break
        name = word
        sub(/^"/, "", name); sub(/[="].*/, "", name); gsub(/-/, "_", name)
        if (name != "" && index(" " ENVIRON["NAMES"] " ", " " name " ")) found = found " " word
        else kept = kept piece
        line = rest
    }
    if (ENVIRON["ADD"] != "") kept = kept " " ENVIRON["ADD"]
    if (line ~ /^--/) kept = kept " "
    result = ENVIRON["ONLY"] != "" ? found : kept line
    sub(/^[ \t]+/, "", result)
    print result
}'

words_in() {
    LINE=$1 NAMES=$names ADD='' ONLY=1 awk "$editor"
}

line_with() {
    LINE=$1 NAMES=$names ADD=$2 ONLY='' awk "$editor"
}

# Prints what differs between the running kernel and those words and files.
differences() {
    running=$(words_in "$(cat /proc/cmdline)")
    [ "$running" = "$1" ] || printf 'The command line has "%s", not "%s".\n' "$running" "$1"
    for file in /sys/devices/system/cpu/vulnerabilities/*; do
        case $2 in *"${file##*/}/ "*) ;; *) printf '%s is new.\n' "${file##*/}" ;; esac
    done
    printf '%s\n' "$2" | while IFS= read -r line; do
        file=${line%%/*} wanted=${line#*/ }
        text=$(cat "/sys/devices/system/cpu/vulnerabilities/$file" 2>/dev/null) || text='nothing'
        # shellcheck disable=SC2254 # It is a pattern.
        case $text in
            "$wanted" | $wanted) ;;
            *) printf '%s reads "%s", not "%s".\n' "$file" "$text" "$wanted" ;;
        esac
    done
}

differences_from_foretold() {
    differences "$new_words" "$new_files"
    for file in $changing_files; do
        text=$(cat "/sys/devices/system/cpu/vulnerabilities/$file" 2>/dev/null) || continue
        if printf '%s\n' "$old_files" | grep -qxF -e "$file/ $text"; then
            printf '%s still reads "%s".\n' "$file" "$text"
        fi
    done
}

# Advice for one CPU and kernel may be wrong for another.
require_advised_machine() {
    release=$(cat /proc/sys/kernel/osrelease)
    case $release in
        "$kernel_series"[!0-9]*) ;;
        *) [ -z "$kernel_series" ] ||
            refuse "This change is for Linux $kernel_series, not $release. Run 'mitibench advise' here." ;;
    esac
    found=$(differences "$old_words" "$old_files")
    [ -z "$found" ] || [ -z "$(differences_from_foretold)" ] ||
        refuse "This machine is not like the advised one. Run 'mitibench advise' here. $found"
}

verdict() {
    [ -z "$1" ] || refuse "$1"
    echo "The running kernel is $2."
}

# A boot loader's function takes the action, and sets `changed` if it changed anything.
main() {
    loader=$1 action=${2-} changed=
    case $action in
        apply) from=$old_words to=$new_words ;;
        undo) from=$new_words to=$old_words ;;
        check) verdict "$(differences_from_foretold)" 'as foretold' && return ;;
        check-undo) verdict "$(differences "$old_words" "$old_files")" 'as it was at first' && return ;;
        *) refuse 'Give one of apply, check, undo and check-undo.' ;;
    esac
    [ "$from" = "$to" ] || "$loader" "$action"
    if [ -z "$changed" ]; then
        echo 'Nothing needed changing.'
    elif [ "$action" = apply ]; then
        echo "Changed, from the next boot on. It assumes that $assumption. It reopens: $reopens"
    else
        echo 'Changed back, from the next boot on.'
    fi
}

#!/bin/sh
# Puts Outflank in your desktop's menu, and has it open .outflank files. `register.sh --remove` undoes that.
set -eu
here=$(dirname "$(readlink -f "$0")")
data=${XDG_DATA_HOME:-$HOME/.local/share}
entry=$data/applications/outflank.desktop
type=$data/mime/packages/outflank.xml
icon=$data/icons/hicolor/scalable/apps/outflank.svg

case ${1:-} in
"")
    mkdir -p "${entry%/*}" "${type%/*}" "${icon%/*}"
    cp "$here/desktop/outflank.xml" "$type"
    cp "$here/desktop/outflank.svg" "$icon"
    # A desktop entry escapes a path twice over: as an argument, and then as a string.
    program=$(printf %s "$here/outflank" | sed 's/["`$\\]/\\&/g; s/\\/\\\\/g; s/%/%%/g')
    { grep -v '^Exec=' "$here/desktop/outflank.desktop"; printf 'Exec="%s" %%f\n' "$program"; } >"$entry"
    echo "Outflank is in your menu, and opens .outflank files. If you move this folder, run this again."
    ;;
--remove)
    rm -f "$entry" "$type" "$icon"
    echo "Outflank is out of your menu. Your battles and settings are untouched."
    ;;
*)
    echo "usage: register.sh [--remove]" >&2
    exit 2
    ;;
esac

refresh() {
    if [ -d "$2" ] && command -v "$1" >/dev/null; then "$1" "$2"; fi
}
refresh update-mime-database "$data/mime"
refresh update-desktop-database "$data/applications"

#!/bin/sh
# Puts this folder's program into your menu and lets it open .review files. `install.sh --remove` undoes that.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
data=${XDG_DATA_HOME:-$HOME/.local/share}
entry=$data/applications/review-app.desktop
type=$data/mime/packages/review-app.xml
icon=$data/icons/hicolor/scalable/apps/review-app.svg
# The entry starts a link, which spares the folder's name the entry's rules of quoting.
link=$data/review-app/program

mkdir -p "${entry%/*}" "${type%/*}" "${icon%/*}" "${link%/*}"
rm -f "$entry" "$type" "$icon" "$link"
if [ "${1:-}" = --remove ]; then
    echo "Annotation Review is no longer in the menu. You can delete $here; your projects stay."
else
    ln -s "$here/review-app" "$link"
    cp "$here/review-app.xml" "$type"
    cp "$here/review-app.svg" "$icon"
    { grep -v '^Exec=' "$here/review-app.desktop"; printf 'Exec="%s" %%F\n' "$link"; } >"$entry"
    echo "Annotation Review is in the menu. If you move $here, run this again."
fi
if command -v update-mime-database >/dev/null; then update-mime-database "$data/mime"; fi
if command -v update-desktop-database >/dev/null; then update-desktop-database "$data/applications"; fi

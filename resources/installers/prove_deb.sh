#!/usr/bin/env bash
# Proves a .deb in a bare Debian root with no Python: install, use, upgrade, uninstall.
# Run it as root on Debian, with debootstrap, python3, xvfb and xdotool:  prove_deb.sh NEW.deb [1.0.0.deb]
# Given the .deb of version 1.0.0, it also proves that what was stored with that opens whole after the upgrade.
set -euo pipefail
. "$(dirname "$(realpath "$0")")/proving.sh"
deb=$(realpath -e "$1")
released=${2:+$(realpath -e "$2")}
if [ -n "$released" ]; then
  [ "$(dpkg-deb --field "$released" Version)" = 1.0.0 ] || fail "$2 is not version 1.0.0"
  dpkg --compare-versions "$(dpkg-deb --field "$deb" Version)" gt 1.0.0 || fail "$1 is not newer than 1.0.0"
fi
root=$(mktemp -d /var/tmp/groundplan-root.XXXXXX)
started=()
finish() {
  kill "${started[@]}" 2>/dev/null || true
  umount "$root/proc" 2>/dev/null || true
  rm -rf --one-file-system "$root"
}
trap finish EXIT
as_root() { DEBIAN_FRONTEND=noninteractive chroot "$root" "$@"; }
player=(chroot --userspec=1000:1000 "$root" env -i -C /home/player HOME=/home/player PATH=/usr/bin:/bin LANG=C.UTF-8)
as_player() { "${player[@]}" DISPLAY="$DISPLAY" "$@"; }
expect_maps() { [ "$(as_player groundplan saved list --json | wc -l)" = "$1" ] || fail "$2"; }
# The log is made when something is first logged. Version 1.0.0 leaves an empty one.
expect_no_log() { ! find "$root/home/player" -name groundplan.log -exec cat {} + | grep . || fail "an error was logged"; }
focus() { xdotool windowfocus --sync "$(timeout 30 xdotool search --sync --onlyvisible --name "$1" | sed -n 1p)"; }
press() { for keys in "$@"; do sleep 1; xdotool key "$keys"; done; }
open_window() {
  timeout 120 "${player[@]}" DISPLAY="$DISPLAY" groundplan "$@" &
  started+=($!)
  focus '^Groundplan$'
}
close_window() {
  press ctrl+q
  wait "${started[-1]}" || fail "the window did not close cleanly"
  unset 'started[-1]'
}

make_root "$(own_release)" "$root"
chmod 755 "$root"
mount -t proc proc "$root/proc"
as_root useradd --create-home --uid 1000 player
cp "$deb" "$root/tmp/first.deb"
as_root apt-get update -qq
as_root apt-get install -qq -y --no-install-recommends /tmp/first.deb >/dev/null
! as_root sh -c 'command -v python3 || command -v python' || fail "the root has Python"
for file in applications/groundplan.desktop mime/packages/groundplan.xml icons/hicolor/scalable/apps/groundplan.svg; do
  [ -f "$root/usr/share/$file" ] || fail "$file is missing"
done
echo "Installed with no Python."

start_display "$root/display"
started+=($!)
as_player groundplan --check-window
open_window
press ctrl+1 ctrl+g ctrl+s ctrl+2 ctrl+g
close_window
expect_maps 1 "the window did not save its map"
expect_no_log
for ending in groundplan png svg pdf tmx csv zones.csv json; do as_player groundplan saved show 1 -o "map.$ending" >/dev/null; done
for ending in pdf png svg csv json txt; do as_player groundplan tokens -o "board.$ending" >/dev/null; done
[ "$(find "$root/home/player" -maxdepth 1 \( -name 'map.*' -o -name 'board.*' \) -size +0 | wc -l)" = 14 ] || fail "an export is missing"
before=$(as_player groundplan saved show 1 --json)
echo "Generated on both tabs, saved, and exported each format."

dpkg-deb --raw-extract "$deb" "$root/tmp/next"
sed -i 's/^Version: .*/&+next/' "$root/tmp/next/DEBIAN/control"
dpkg-deb -Znone --build "$root/tmp/next" "$root/tmp/next.deb" >/dev/null
as_root apt-get install -qq -y /tmp/next.deb >/dev/null
as_root dpkg-query -W groundplan | grep -q '+next' || fail "the upgrade did not happen"
[ "$(as_player groundplan saved show 1 --json)" = "$before" ] || fail "the upgrade changed the saved map"
as_root apt-get purge -qq -y groundplan >/dev/null
if [ -e "$root/opt/groundplan" ] || [ -L "$root/usr/bin/groundplan" ]; then fail "uninstalling left files"; fi
as_root apt-get install -qq -y --no-install-recommends /tmp/first.deb >/dev/null
[ "$(as_player groundplan saved show 1 --json)" = "$before" ] || fail "uninstalling lost the saved map"
echo "The saved map outlived an upgrade and an uninstall."

[ -n "$released" ] || exit 0

# This comes last, so that the libraries which 1.0.0 asks for cannot hide a missing dependency above.
as_root apt-get purge -qq -y groundplan >/dev/null
find "$root/home/player" -mindepth 1 -delete
cp "$released" "$root/tmp/released.deb"
as_root apt-get install -qq -y --no-install-recommends /tmp/released.deb >/dev/null
# In 1.0.0 the map's size is 28 steps before Generate, and the menu of presets is one more.
open_window
sleep 2
xdotool key --delay 50 --repeat 28 shift+Tab
press ctrl+a 4 8 shift+Tab space Down Return
focus '^Save as a preset'
xdotool type Harbour
press Return
focus '^Groundplan$'
press ctrl+g ctrl+s alt+v c d
close_window
printf '%s\n' 'Name: Gulf' 'Acceptable storm difference: 4' 'Mansions: all states at 0.5 except AL, FL at 3' \
  'Mobile homes: all states at 1 except TX at 0' >"$root/home/player/gulf.md"
open_window gulf.md
sleep 2
close_window
rm "$root/home/player/gulf.md"
expect_maps 1 "version 1.0.0 did not save its map"
as_player groundplan saved show 1 --json >"$root/map.json"
as_player groundplan tokens --profile Gulf --seed proof --json >"$root/profile.json"
as_player groundplan map --size 48 --seed proof --json >"$root/preset.json"
echo "Stored a map, a profile, a preset and settings with version 1.0.0."

as_root apt-get install -qq -y --no-install-recommends /tmp/first.deb >/dev/null
[ "$(as_root dpkg-query -W -f '${Version}' groundplan)" != 1.0.0 ] || fail "the upgrade from 1.0.0 did not happen"
# A later version may add keys and raise a format's version, but must keep all else that 1.0.0 wrote.
expect_whole() {
  as_player groundplan "${@:2}" --json | python3 -c '
import json, sys
def holds(new, old):
    if isinstance(old, dict):
        return all(key in new and holds(new[key], old[key]) for key in old if key != "version")
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old
sys.exit(not holds(json.load(sys.stdin), json.load(open(sys.argv[1]))))' "$root/$1.json" || fail "the upgrade changed the $1"
}
expect_whole map saved show 1
expect_whole profile tokens --profile Gulf --seed proof
expect_whole preset map --preset Harbour --seed proof
open_window
press ctrl+g ctrl+1 ctrl+g ctrl+s
close_window
as_player groundplan saved list --json | grep -c '"size": *48' | grep -qx 2 || fail "the upgrade lost the map's form"
grep -rq --include=window.json '"tokens.profile": "Gulf"' "$root/home/player" || fail "the upgrade lost the chosen profile"
grep -q '"theme": "dark"' "$root/home/player/.config/Groundplan/settings.json" || fail "the upgrade lost the colours"
expect_no_log
echo "All of it opens whole after the upgrade."

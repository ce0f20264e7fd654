#!/usr/bin/env bash
# Proves a .deb in a bare Debian root with no Python: install, use, upgrade, uninstall.
# Run it as root on Debian, with debootstrap, python3, unzip, xvfb and xdotool:  prove_deb.sh NEW.deb [RELEASED.deb]...
# For each earlier release, it also proves that what was stored with that opens whole after the upgrade.
set -euo pipefail
here=$(dirname "$(realpath "$0")")
. "$here/proving.sh"
deb=$(realpath -e "$1")
shift
version_of() { dpkg-deb --field "$1" Version; }
for released in "$@"; do
  dpkg --compare-versions "$(version_of "$released")" lt "$(version_of "$deb")" || fail "$released is not older than $deb"
done
root=$(mktemp -d /var/tmp/groundplan-root.XXXXXX)
home=$root/home/player
started=()
finish() {
  kill "${started[@]}" 2>/dev/null || true
  umount "$root/proc" 2>/dev/null || true
  rm -rf --one-file-system "$root"
}
trap finish EXIT
as_root() { DEBIAN_FRONTEND=noninteractive chroot "$root" "$@"; }
install_deb() {
  cp "$1" "$root/tmp/package.deb"
  as_root apt-get install -qq -y --no-install-recommends /tmp/package.deb >/dev/null
  [ "$(as_root dpkg-query -W -f '${Version}' groundplan)" = "$(version_of "$1")" ] || fail "$1 was not installed"
}
player=(chroot --userspec=1000:1000 "$root" env -i -C /home/player HOME=/home/player PATH=/usr/bin:/bin LANG=C.UTF-8)
as_player() { "${player[@]}" DISPLAY="$DISPLAY" "$@"; }
expect_maps() { [ "$(as_player groundplan saved list --json | wc -l)" = "$1" ] || fail "$2"; }
# The log is made when something is first logged. Version 1.0.0 leaves an empty one.
expect_no_log() { ! find "$home" -name groundplan.log -exec cat {} + | grep . || fail "an error was logged"; }
focus() { xdotool windowfocus --sync "$(timeout 30 xdotool search --sync --onlyvisible --name "$1" | sed -n 1p)"; }
press() { for keys in "$@"; do sleep 1; xdotool key "$keys"; done; }
click() { sleep 1; xdotool mousemove --window "$(xdotool getwindowfocus -f)" "$1" "$2" click 1; }
# With no window manager, nothing has the focus once a dialog has closed.
leave_dialog() { press "$1"; sleep 4; focus '^Groundplan$'; }
open_window() {
  timeout 120 "${player[@]}" DISPLAY="$DISPLAY" groundplan "$@" &
  started+=($!)
  focus '^Groundplan$'
  sleep 5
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
as_root apt-get update -qq
install_deb "$deb"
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
[ "$(find "$home" -maxdepth 1 \( -name 'map.*' -o -name 'board.*' \) -size +0 | wc -l)" = 14 ] || fail "an export is missing"
before=$(as_player groundplan saved show 1 --json)
echo "Generated on both tabs, saved, and exported each format."

dpkg-deb --raw-extract "$deb" "$root/tmp/next"
sed -i 's/^Version: .*/&+next/' "$root/tmp/next/DEBIAN/control"
dpkg-deb -Znone --build "$root/tmp/next" "$root/tmp/next.deb" >/dev/null
install_deb "$root/tmp/next.deb"
[ "$(as_player groundplan saved show 1 --json)" = "$before" ] || fail "the upgrade changed the saved map"
as_root apt-get purge -qq -y groundplan >/dev/null
if [ -e "$root/opt/groundplan" ] || [ -L "$root/usr/bin/groundplan" ]; then fail "uninstalling left files"; fi
install_deb "$deb"
[ "$(as_player groundplan saved show 1 --json)" = "$before" ] || fail "uninstalling lost the saved map"
echo "The saved map outlived an upgrade and an uninstall."

start_afresh_with() {
  as_root apt-get purge -qq -y groundplan >/dev/null
  find "$home" -mindepth 1 -delete
  install_deb "$1"
}
# Each takes a name, and then a command that prints JSON.
remember() { as_player groundplan "${@:2}" --json >"$root/$1.json"; }
# A later version may add keys, and write a format or a code in a new version. All else must stay, but for $unstored.
expect_whole() {
  as_player groundplan "${@:2}" --json | python3 -c '
import json, sys
def holds(new, old):
    if isinstance(old, dict):
        return all(key in new and holds(new[key], old[key]) for key in old if key not in sys.argv[2:])
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old
sys.exit(not holds(json.load(sys.stdin), json.load(open(sys.argv[1]))))' "$root/$1.json" version code "${unstored:-}" ||
    fail "the upgrade changed the $1"
}

prove_what_version_1_could_store() {
  start_afresh_with "$1"
  open_window
  click 235 132 # the map's size, which comes after the menu of presets
  press ctrl+a 4 8 shift+Tab space Down Return
  focus '^Save as a preset'
  xdotool type Harbour
  leave_dialog Return
  press ctrl+g ctrl+s alt+v c d
  close_window
  printf '%s\n' 'Name: Gulf' 'Acceptable storm difference: 4' 'Mansions: all states at 0.5 except AL, FL at 3' \
    'Mobile homes: all states at 1 except TX at 0' >"$home/gulf.md"
  open_window gulf.md
  close_window
  rm "$home/gulf.md"
  remember map saved show 1
  remember profile tokens --profile Gulf --seed proof
  remember preset map --size 48 --seed proof

  install_deb "$deb"
  expect_whole map saved show 1
  expect_whole profile tokens --profile Gulf --seed proof
  expect_whole profile tokens --code "$(grep -o 'T0[0-9A-Z-]*' "$root/profile.json")"
  unstored=drawing expect_whole preset map --preset Harbour --seed proof
  open_window
  press ctrl+g ctrl+1 ctrl+g ctrl+s
  close_window
  as_player groundplan saved list --json | grep -c '"size": *48' | grep -qx 2 || fail "the upgrade lost the map's form"
  grep -rq --include=window.json '"tokens.profile": "Gulf"' "$home" || fail "the upgrade lost the chosen profile"
  grep -q '"theme": "dark"' "$home/.config/Groundplan/settings.json" || fail "the upgrade lost the colours"
  expect_no_log
  echo "From $(version_of "$1"): a map, a profile, a preset and the settings open whole."
}

prove_what_version_2_added() {
  local data=$home/.local/share/Groundplan
  start_afresh_with "$1"
  cp "$here"/../../tests/fixtures/version-2/corpus/files/{town.groundplan,picture.groundplan-game} "$home"
  open_window town.groundplan
  press ctrl+s
  click 635 385 # a zone. Without it the Town is a draft, and a new map is left on screen.
  press Delete ctrl+g
  close_window
  open_window picture.groundplan-game
  press ctrl+g ctrl+s
  focus '^Save this set-up'
  xdotool type Friday
  leave_dialog Return
  close_window
  rm "$home"/*.groundplan*
  remember Town saved show 1
  grep -q 'The inn.*Wolves' "$root/Town.json" || fail "the Town has no marker or no note"
  remember set-up setups show 1
  remember game tokens --board "On a picture" --seed proof
  unzip -p "$data"/drafts/*.draft header.json >"$root/draft.json"
  unzip -p "$data/windows/1/map.draft" header.json >"$root/open map.json"

  install_deb "$deb"
  expect_whole Town saved show 1
  expect_whole set-up setups show 1
  expect_whole game tokens --board "On a picture" --seed proof
  open_window
  press ctrl+s
  focus '^Update this set-up' # So the deal on screen came back, as the saved one.
  leave_dialog Escape
  press ctrl+1
  sleep 5
  press ctrl+s
  sleep 3
  click 1178 84  # Drafts
  click 1100 135 # the first of them
  sleep 5
  press ctrl+shift+s
  close_window
  expect_whole "open map" saved show 2
  expect_whole draft saved show 3
  expect_no_log
  echo "From $(version_of "$1"): a Town with a marker and a note, a set-up, a game, a draft and the session open whole."
}

# These come last, so that the libraries which an earlier release asks for cannot hide a missing dependency above.
for released in "$@"; do
  prove_what_version_1_could_store "$released"
  [ "$(version_of "$released")" = 1.0.0 ] || prove_what_version_2_added "$released"
done

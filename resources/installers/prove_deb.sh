#!/usr/bin/env bash
# Proves a .deb in a bare Debian root with no Python: install, use, upgrade, uninstall.
# Run it as root on Debian, with debootstrap, xvfb and xdotool:  prove_deb.sh dist/groundplan_*.deb
set -euo pipefail
deb=$(realpath "$1")
root=$(mktemp -d /var/tmp/groundplan-root.XXXXXX)
started=()
finish() {
  kill "${started[@]}" 2>/dev/null || true
  umount "$root/proc" 2>/dev/null || true
  rm -rf --one-file-system "$root"
}
trap finish EXIT
fail() { echo "FAILED: $*" >&2; exit 1; }
as_root() { DEBIAN_FRONTEND=noninteractive chroot "$root" "$@"; }
player=(chroot --userspec=1000:1000 "$root" env -i -C /home/player HOME=/home/player PATH=/usr/bin:/bin LANG=C.UTF-8)
as_player() { "${player[@]}" DISPLAY="$DISPLAY" "$@"; }
expect_maps() { [ "$(as_player groundplan saved list --json | wc -l)" = "$1" ] || fail "$2"; }

# The root takes its packages from wherever this machine does.
release=$(. /etc/os-release && echo "$VERSION_CODENAME")
mirror=$(apt-get indextargets --format '$(REPO_URI)' "Release: $release" | sed -n 1p)
debootstrap --variant=minbase "$release" "$root" "$mirror" >/dev/null
chmod 755 "$root"
cp /etc/hosts "$root/etc/hosts"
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

# The X server stays outside, so that its libraries cannot hide a missing dependency.
Xvfb -displayfd 3 -screen 0 1280x800x24 -nolisten tcp -noreset 3>"$root/display" 2>/dev/null &
started+=($!)
until [ -s "$root/display" ]; do sleep 0.1; done
DISPLAY=":$(cat "$root/display")"
export DISPLAY
as_player groundplan --check-window
"${player[@]}" DISPLAY="$DISPLAY" groundplan &
started+=($!)
window=$(timeout 30 xdotool search --sync --onlyvisible --name '^Groundplan$')
xdotool windowfocus --sync "$window"
for keys in ctrl+g ctrl+s ctrl+2 ctrl+g ctrl+q; do sleep 1; xdotool key "$keys"; done
wait "${started[-1]}" || fail "the window did not close cleanly"
expect_maps 1 "the window did not save its map"
[ -z "$(find "$root/home/player" -name groundplan.log -size +0)" ] || fail "the window logged an error"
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

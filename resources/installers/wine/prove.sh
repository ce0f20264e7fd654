#!/usr/bin/env bash
# Tests, builds, installs, uses and uninstalls the Windows program under Wine.
# Run it as root on Debian, with debootstrap, micromamba, pip, git, xvfb, xdotool and imagemagick.
#
#   prove.sh [all [PYTEST ARGUMENTS]]            every stage
#   prove.sh test [PYTEST ARGUMENTS]             the tests alone
#   prove.sh setup|build|install|use|uninstall   another stage alone
#
# All that it makes is in GROUNDPLAN_WINE_CACHE, or else in ~/.cache/groundplan-wine.
set -euo pipefail
here=$(dirname "$(realpath "$0")")
. "$here/../proving.sh"
need() { for tool; do command -v "$tool" >/dev/null || fail "$tool is missing. Install it, and try again."; done; }

stage=${1:-all}
[[ $stage =~ ^(all|setup|test|build|install|use|uninstall)$ ]] || { sed -n '2,9s/^# \?//p' "$0" >&2; exit 2; }
[ "$EUID" = 0 ] || fail "Wine's root folder can only be made and entered by root. Run this with sudo."
# In namespaces of its own, every mount and process ends with the script, however that ends.
[ $$ = 1 ] || exec unshare --mount --pid --fork --kill-child --mount-proc bash "$0" "$@"
trap 'exit 130' INT TERM

cache=$(realpath -m "${GROUNDPLAN_WINE_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/groundplan-wine}")
root=$cache/root
mkdir -p "$cache"
exec 9>"$cache/lock"
flock --nonblock 9 || fail "another run is using $cache"
cd "$here/../../.."

mount_root() {
  mkdir -p "$root/python" "$root/source"
  mount -t proc proc "$root/proc"
  mount --rbind /dev "$root/dev"
  mount --bind "$cache/python" "$root/python"
}

inside() {
  chroot "$root" env -i -C /source PATH=/usr/sbin:/usr/bin HOME=/root LC_ALL=C.UTF-8 DISPLAY="$DISPLAY" \
    WINEPREFIX=/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe=;ucrtbase,mscms=n,b' "$@"
}

# Only Python gets this path, so the installed program cannot borrow a library that its bundle lacks.
# Wine gives Python no usable handle for a redirected file, so all three streams are pipes.
windows_python() {
  true | inside WINEPATH='Z:\python;Z:\python\Library\bin' wine /python/python.exe "$@" 2>&1 | cat
}

. "$here/setup.sh"
. "$here/build.sh"
. "$here/use.sh"

start_display "$cache/display"
stage_setup
case $stage in
  all) stages=(test build install use uninstall) ;;
  setup) stages=() ;;
  *) stages=("$stage") ;;
esac
for each in "${stages[@]}"; do
  echo "== $each"
  "stage_$each" "${@:2}"
done
# Wine writes its registry as it stops.
inside wineserver --kill || true
inside wineserver --wait
echo "Passed under Wine: setup ${stages[*]}"

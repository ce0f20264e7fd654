# What prove_deb.sh and wine/prove.sh share.
fail() { echo "FAILED: $*" >&2; exit 1; }

# A bare Debian of the release $1 in the folder $2. It takes its packages from wherever this machine does.
make_root() {
  local mirror
  mirror=$(apt-get indextargets --format '$(REPO_URI)' "Release: $(own_release)" | sed -n 1p)
  [ -n "$mirror" ] || fail "apt knows no mirror. Run apt-get update, and try again."
  debootstrap --variant=minbase "$1" "$2" "$mirror" >/dev/null
  cp /etc/hosts "$2/etc/hosts"
}
own_release() (. /etc/os-release && echo "$VERSION_CODENAME")

# The X server stays outside the root, so that its libraries cannot hide a missing dependency. $1 is a scratch file.
start_display() {
  rm -f "$1"
  Xvfb -displayfd 3 -screen 0 1366x768x24 -nolisten tcp -noreset 3>"$1" 2>/dev/null &
  timeout 30 sh -c 'until [ -s "$0" ]; do sleep 0.1; done' "$1" || fail "Xvfb did not start. Is it installed?"
  DISPLAY=":$(cat "$1")"
  export DISPLAY
}

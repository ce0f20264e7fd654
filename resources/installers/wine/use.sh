# The stages `install`, `use` and `uninstall` of prove.sh.
profile=/wine/drive_c/users/root
program=$profile/AppData/Local/Programs/Groundplan
data=$profile/AppData/Local/Groundplan
exports=$profile/exports
screenshots=$cache/screenshots

groundplan() { true | inside env -C "$exports" wine "$program/groundplan.exe" "$@" 2> >(cat >&2) | cat; }
is_registered() { inside wine reg query "HKCU\\Software\\$1" >/dev/null 2>&1; }
shortcuts() { find "$root$profile" -name Groundplan.lnk; }
keys=('Classes\'{.groundplan,.groundplan-game,Groundplan.Map,Groundplan.Game}
  'Microsoft\Windows\CurrentVersion\Uninstall\Groundplan')

need_installed() { [ -e "$root$program/groundplan.exe" ] || fail "Groundplan is not installed. Run the stage install."; }

stage_install() {
  [ -e "$root$installer" ] || fail "there is no installer. Run the stage build."
  inside wine "$installer" /S
  need_installed
  [ -n "$(shortcuts)" ] || fail "the Start menu has no entry"
  for key in "${keys[@]}"; do is_registered "$key" || fail "the registry lacks $key"; done
  echo "Installed, with a Start-menu entry and both kinds of file."
}

# With no window manager, the keys go where the focus is put.
focus() {
  local window
  window=$(timeout 90 xdotool search --sync --onlyvisible --name "$1" | tail -1) || {
    screenshot failed
    fail "no window is titled $1. See $screenshots"
  }
  xdotool windowfocus "$window"
  sleep 2
}
press() { for key; do xdotool key "$key" && sleep 3; done; }
screenshot() { import -window root "$screenshots/$1.png"; }

use_window() {
  inside timeout 300 wine "$program/groundplan-window.exe" &
  local started=$!
  focus 'Groundplan$'
  screenshot 1-start
  press ctrl+g ctrl+s
  screenshot 2-saved-map
  press ctrl+e
  focus '^Export'
  screenshot 3-export
  press Return
  screenshot 4-file-name
  xdotool key Home shift+End
  xdotool type 'C:\users\root\exports\window.png'
  press Return
  focus 'Groundplan$'
  screenshot 5-exported
  press ctrl+2 ctrl+g
  screenshot 6-tokens
  press ctrl+q
  wait "$started" || fail "the window did not close cleanly"
}

stage_use() {
  need xdotool import
  need_installed
  rm -rf "$root$data" "$root$exports" "$screenshots"
  mkdir -p "$root$exports" "$screenshots"
  use_window
  [ -s "$root$exports/window.png" ] || fail "the window did not export its map"
  [ "$(groundplan saved list --json | wc -l)" = 1 ] || fail "the window did not save its map"
  [ -z "$(find "$root$data" -name groundplan.log -size +0)" ] || fail "the window logged an error in $root$data"
  for file in map.{groundplan,png,svg,pdf} board.{png,pdf}; do
    if [[ $file = map.* ]]; then groundplan saved show 1 -o "$file"; else groundplan tokens -o "$file"; fi >/dev/null
    [ -s "$root$exports/$file" ] || fail "$file was not exported"
  done
  echo "Generated on both tabs, saved and exported. Look at $screenshots and $root$exports"
}

stage_uninstall() {
  need_installed
  local before
  before=$(find "$root$profile" -name maps.db -exec cksum {} +)
  inside wine "$program/uninstall.exe" /S
  # The uninstaller hands over to a copy of itself.
  inside timeout 120 wineserver --wait
  [ ! -e "$root$program" ] || fail "uninstalling left files in $root$program"
  [ -z "$(shortcuts)" ] || fail "uninstalling left the Start-menu entry"
  for key in "${keys[@]}"; do ! is_registered "$key" || fail "uninstalling left $key in the registry"; done
  [ "$(find "$root$profile" -name maps.db -exec cksum {} +)" = "$before" ] || fail "uninstalling touched the saved maps"
  echo "Uninstalled, and the saved maps are untouched."
}

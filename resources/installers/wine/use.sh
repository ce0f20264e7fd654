# The stages `install`, `use` and `uninstall` of prove.sh.
profile=/wine/drive_c/users/root
program=$profile/AppData/Local/Programs/Groundplan
data=$profile/AppData/Local/Groundplan
exports=$profile/exports
printed=/wine/drive_c/printed.ps
screenshots=$cache/screenshots

groundplan() { true | inside env -C "$exports" wine "$program/groundplan.exe" "$@" 2> >(cat >&2) | cat; }
is_registered() { inside wine reg query "HKCU\\Software\\$1" >/dev/null 2>&1; }
shortcuts() { find "$root$profile" -name Groundplan.lnk; }
keys=('Classes\'{.groundplan,.groundplan-game,.groundplan-setup,Groundplan.Map,Groundplan.Game,Groundplan.Setup}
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

open_window() {
  inside timeout 600 wine "$program/groundplan-window.exe" &
  started=$!
  focus 'Groundplan$'
}
close_window() {
  press ctrl+q
  wait "$started" || fail "the window did not close cleanly"
  [ -z "$(find "$root$data" -name groundplan.log -size +0)" ] || fail "the window logged an error in $root$data"
}

use_window() {
  rm -rf "$root$data" "$root$printed"
  open_window
  screenshot start
  press ctrl+g ctrl+s
  screenshot saved-map
  press ctrl+e
  focus '^Export'
  screenshot export
  press Return Home shift+End
  xdotool type 'C:\users\root\exports\window.png'
  press Return
  focus 'Groundplan$'
  press ctrl+2 ctrl+g
  screenshot tokens
  press ctrl+p
  focus '^Print or save'
  screenshot print
  press Return
  focus '^Print$'
  press Return
  focus 'Groundplan$'
  press alt+h a
  focus '^Groundplan [0-9]'
  screenshot about
  press Escape
  focus 'Groundplan$'
  close_window
  [ -s "$root$exports/window.png" ] || fail "the window did not export its map"
  [ "$(groundplan saved list --json | wc -l)" = 1 ] || fail "the window did not save its map"
  grep -q '^%%Page:' "$root$printed" || fail "the window did not print its board"
  echo "Generated on both tabs, saved, exported and printed."
}

# `start` gives the program no standard streams, as Explorer does. A traceback's box would wait for a click.
windowed() { inside timeout 120 env -C "$exports" wine start /wait /unix "$program/groundplan-window.exe" "$@"; }

use_commands() {
  local file errors status=0
  for file in map.{groundplan,png,svg,pdf} board.{png,pdf}; do
    if [[ $file = map.* ]]; then groundplan saved show 1 -o "$file"; else groundplan tokens -o "$file"; fi >/dev/null
    [ -s "$root$exports/$file" ] || fail "$file was not exported"
  done
  [[ $(groundplan map --seed Łódź) = *Łódź* ]] || fail "redirected text is not UTF-8"
  errors=$({ groundplan map --count 100000 | head -1 >/dev/null; } 2>&1) || true
  [ -z "$errors" ] || fail "a closed pipe printed $errors"
  windowed map -o 'C:\users\root\exports\windowed.png' || fail "the windowed program did not finish a command"
  [ -s "$root$exports/windowed.png" ] || fail "the windowed program did not carry out a command"
  windowed map --size 0 || status=$?
  [ "$status" = 2 ] || fail "the windowed program ended a refused command with the status $status"
  echo "Ran commands with both programs."
}

# The codes of the map and of the deal on screen.
codes() {
  local tab
  for tab in 1 2; do
    press "ctrl+$tab" ctrl+shift+c
    windows_python -c 'from PySide6.QtGui import QGuiApplication; print(QGuiApplication([]).clipboard().text())'
  done
}

use_log_off() {
  local before
  rm -rf "$root$data"
  # So both windows get the same process ID, which a lock that was left behind would take for its owner's.
  inside timeout 120 wineserver --wait
  open_window
  press ctrl+g ctrl+2 ctrl+g
  before=$(codes)
  [ "$(sort -u <<<"$before" | wc -w)" = 2 ] || fail "the window did not copy two codes: $before"
  press ctrl+1
  xdotool mousemove 215 148 click 1 # the map's size
  xdotool key ctrl+a 4 8 Tab
  sleep 1
  inside timeout 60 wineboot --end-session || fail "the window held up logging off"
  wait "$started" || true
  inside timeout 120 wineserver --wait
  # The rest is also written as it changes.
  grep -rq --include=window.json '"geometry"' "$root$data" || fail "the window did not hear of the logging off"
  open_window
  screenshot after-log-off
  [ "$(codes)" = "$before" ] || fail "logging off lost the map or the deal"
  press ctrl+1 ctrl+g ctrl+s
  close_window
  [[ $(groundplan saved list --json) = *'"size": 48'* ]] || fail "logging off lost the form"
  echo "An unsaved map, deal and form were back after logging off."
}

stage_use() {
  need xdotool import
  need_installed
  rm -rf "$root$exports" "$screenshots"
  mkdir -p "$root$exports" "$screenshots"
  use_window
  use_commands
  use_log_off
  echo "Look at $screenshots and $root$exports"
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

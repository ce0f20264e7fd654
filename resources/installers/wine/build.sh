# The stages `test` and `build` of prove.sh. They work on a copy, so nothing made for Windows lands in the checkout.
installer=/groundplan-setup.exe

copy_source() {
  [ -z "${loop:-}" ] || return 0
  need git
  find "$root/source" -mindepth 1 -delete
  git -c safe.directory="$PWD" ls-files -z --cached --others --exclude-standard --exclude=.venv |
    tar --create --null --files-from=- --ignore-failed-read | tar --extract --directory="$root/source"
  loop=compiled
  compile_modules && return
  loop=Python
  find "$root/source" -name '*.pyd' -delete
  echo "The compiled modules could not be built with mingw-w64, so this run uses the Python loops."
}

# A binary's name holds a hash of its source, so one that is kept from an earlier run is never stale.
compile_modules() {
  local modules name source kept
  modules=$(python3 -c 'from resources.installers.compiling import ROOT, modules
for name, source in modules().items(): print(name, source.relative_to(ROOT))') || return
  mkdir -p "$root/compiled"
  while read -r name source; do
    kept=/compiled/${name##*.}.cp311-win_amd64.pyd
    if [ ! -e "$root$kept" ]; then
      echo "Compiling $source"
      windows_python -m cython --module-name "$name" "$source" -o Z:/tmp/module.c || return
      inside x86_64-w64-mingw32-gcc -shared -static-libgcc -O2 -s -DMS_WIN64 -I/python/include \
        /tmp/module.c /python/python311.dll -o "$kept" || return
    fi
    cp "$root$kept" "$root/source/$(dirname "$source")" || return
  done <<<"$modules"
  windows_python -c 'from engine.native import is_compiled; raise SystemExit(not is_compiled())'
}

stage_test() {
  copy_source
  windows_python -m pytest --slow "$@"
}

stage_build() {
  copy_source
  rm -f "$root$installer"
  windows_python -c 'from resources.installers.build import make_bundle; make_bundle()'
  local strays version
  strays=$(find "$root/source/dist" -iname 'icu*.dll' -o -iname mscms.dll)
  [ -z "$strays" ] || fail "Wine's stand-ins are in the bundle, and would break it on Windows: $strays"
  windows_python -m resources.installers.smoke_test dist/groundplan/groundplan.exe "$loop"
  version=$(python3 -c 'import runpy; print(runpy.run_path("engine/version.py")["__version__"])')
  # This Wine runs only 64-bit programs.
  inside makensis -V2 -WX '-XTarget amd64-unicode' -DVERSION="$version" -DBUNDLE=/source/dist/groundplan \
    -DICON=/source/build/build_installer/groundplan.ico -DTARGET="$installer" resources/installers/groundplan.nsi
  echo "$root$installer: $(stat --format=%s "$root$installer" | numfmt --to=si --format=%.1f)B, with the $loop loops"
}

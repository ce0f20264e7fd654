# The stage `setup` of prove.sh. Each part notes what it was made from, and is made again only when that changes.
packages=(wine wine64 fonts-wine fonts-liberation nsis gcc-mingw-w64-x86-64-win32)

once() {
  local part=$1 inputs=$2
  [ "$(cat "$cache/$part.done" 2>/dev/null)" != "$inputs" ] || return 0
  echo "Setting up: $part"
  rm -f "$cache/$part.done"
  "make_$part"
  echo "$inputs" >"$cache/$part.done"
}

# Debian 12's Wine 8 cannot start Qt 6.
make_debian() {
  rm -rf --one-file-system "$root"
  make_root trixie "$root"
}

make_packages() {
  inside apt-get update -qq
  inside DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends \
    -o Dpkg::Options::=--force-unsafe-io "${packages[@]}" >/dev/null
  inside apt-get clean
}

# ICU has a folder of its own, off every search path, so that PyInstaller cannot find it.
make_python() {
  rm -rf "$cache/python" "$cache/icu" "$cache/wheels.done"
  local create=(micromamba create --quiet --yes --platform win-64 --override-channels -c conda-forge)
  "${create[@]}" -p "$cache/python" python=3.11
  "${create[@]}" -p "$cache/icu" icu=78
  # Where micromamba puts pip on Linux. Wine would take it for Lib.
  rm -rf "$cache/python/lib"
}

# pip reads the wheels' conditions as for Linux, so the libraries that only Windows needs are named here.
requirements() {
  python3 -c 'import run; print(*sorted(run.requirements("test") | run.requirements("build")), sep="\n")'
  printf '%s\n' colorama pefile pywin32-ctypes
}

make_wheels() {
  rm -rf "$cache/python/Lib/site-packages"
  python3 -m pip install --quiet --disable-pip-version-check --no-compile --platform win_amd64 --python-version 3.11 \
    --only-binary=:all: --target "$cache/python/Lib/site-packages" -r <(requirements)
}

make_windows() {
  rm -rf "$root/wine"
  inside wineboot --init
  inside wineserver --wait
  local windows=$root/wine/drive_c/windows
  # numpy needs crealf, which Wine's C library lacks.
  cp "$cache/python/ucrtbase.dll" "$cache"/icu/Library/bin/icu{uc,dt}78.dll "$windows/system32"
  cp "$root"/usr/share/fonts/truetype/liberation/*.ttf "$windows/Fonts"
  shim icuuc "${icu_functions[@]}"
  shim mscms {GetColorProfileFromHandle,CloseColorProfile,WcsCreateIccProfile,OpenColorProfileW}=refuse
  add_printer
}

# The stage `use` and tests/app/widgets/test_printing.py print on it.
add_printer() {
  cp "$here"/{add_printer.c,printer.ppd} "$root/tmp"
  inside x86_64-w64-mingw32-gcc /tmp/add_printer.c -lwinspool -o /tmp/add_printer.exe
  inside wine /tmp/add_printer.exe 'Groundplan file printer' 'C:\printed.ps' 'Z:\tmp\printer.ppd'
}

# Windows has ICU under plain names. Qt's calls go on to conda-forge's, whose names end in its version.
icu_functions=()
for name in UCNV_{FROM,TO}_U_CALLBACK_SUBSTITUTE ucnv_{open,close,reset,countAvailable,toUnicode,fromUnicode} \
  ucnv_get{MaxCharSize,Name,StandardName,AvailableName} ucnv_{get,set}{To,From}UCallBack \
  ucnv_cb{To,From}UWriteUChars ucnv_{to,from}UCountPending; do
  icu_functions+=("$name=icuuc78.${name}_78")
done

# A library that stands in for one of Windows's. It goes into system32 alone, which PyInstaller never collects from.
shim() {
  local name=$1
  printf '%s\n' "LIBRARY $name.dll" EXPORTS "${@:2}" >"$root/tmp/$name.def"
  echo 'void *refuse(void) { return 0; }' >"$root/tmp/refuse.c"
  inside x86_64-w64-mingw32-gcc -shared -nostdlib -Wl,-e,0 /tmp/refuse.c "/tmp/$name.def" \
    -o "/wine/drive_c/windows/system32/$name.dll"
}

stage_setup() {
  need debootstrap micromamba python3
  once debian trixie
  once python "3.11 78"
  once wheels "$(requirements)"
  mount_root
  once packages "${packages[*]}"
  once windows "$(declare -f make_windows shim add_printer) ${icu_functions[*]}"
}

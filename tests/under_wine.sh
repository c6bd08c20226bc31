#!/usr/bin/env bash
# under_wine.sh BUILD_FOLDER: unpacks the zip of `./dev windows` and uses its program under Wine, on the current display.
# What it makes, screenshots included, stays in BUILD_FOLDER/trial.
set -euo pipefail

build=$(realpath "$1")
export LANG=C.UTF-8 LC_ALL=C.UTF-8 WINEPREFIX=$build/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml='
rm -rf "$build/trial"
mkdir -p "$build/trial/Données"
cd "$build/trial"
unzip -q "$build"/segmarch-*.zip
program=$(realpath ./segmarch-*/segmarch.exe)
trap 'wineserver --kill || true' EXIT # only the server of this prefix

fail() {
    echo "under_wine: $*" >&2
    import -window root failure.png
    exit 1
}

check() {
    "$@" || fail "not true: $*"
}

await() {
    local deadline=$((SECONDS + 120))
    until "$@"; do
        ((SECONDS < deadline)) || fail "waited in vain for: $*"
        sleep 0.2
    done
}

segmarch() {
    wine "$program" "$@"
}

title_is() {
    window=$(xdotool search --onlyvisible --name "^$1 - segmarch\$")
}

# The format of the file `controls` is in src/viewer/ui/control_map.h.
shows() {
    grep -qsF -- "$1" controls
}

move_to() {
    xdotool mousemove --window "$window" "$1" "$2"
    await grep -qsx "cursor $1 $2 *" controls
}

click() {
    local x y
    await grep -qsx "button [0-9]* [0-9]* $1" controls
    read -r _ x y _ < <(grep -x "button [0-9]* [0-9]* $1" controls | tail -n 1)
    move_to "$x" "$y"
    xdotool click 1
}

# Wine reads the keyboard's map once, so accents cannot be typed by remapping a key, as xdotool does.
name_file() {
    await grep -qs '^field .* name$' controls
    printf '%s' "$1" | xclip -selection clipboard
    sleep 2 # Wine takes the clipboard over in its own time, and gives no sign of it.
    xdotool key --delay 50 ctrl+a ctrl+v Return
}

scene=Données/pièce.seg
printf 'segmarch 1\ncamera 0 0 8 0 0 0 40\nnode 1 1.5 1 0 0.2\nnode 2 0 0 0 0.4\nsegment 1 2\n' >"$scene"
wine wineboot --init 2>wineboot.log

echo "under_wine: commands"
segmarch convert "$scene" 'Données\treillis é.3mf'
check grep -q '"segments": *1\b' <(segmarch info 'Données\treillis é.3mf' --json)
printf '# caf\xe9\n1 1 0 0 0 1 -1\n2 3 1 0 0 1 1\n' >latin.swc
segmarch convert latin.swc -o utf8.swc 2>convert.log
check grep -qx '# café' utf8.swc
# Naming the renderer rules out the fall back to the cpu.
segmarch render "$scene" -o Données/vue.png --size 160x120 --samples 4 --renderer gpu
segmarch render "$scene" -o cpu.png --size 160x120 --samples 4 --renderer cpu
difference=$(compare -metric RMSE Données/vue.png cpu.png null: 2>&1 | sed 's/.*(\(.*\))/\1/') || true
check awk -v difference="$difference" 'BEGIN { exit !(difference ~ /^[0-9.e-]+$/ && difference + 0 < 0.05) }'

echo "under_wine: the viewer"
SEGMARCH_CONTROL_MAP=controls segmarch "$scene" --size 900x600 &
viewer=$!
await title_is 'pi.*ce.seg'
await shows "2 nodes"
xdotool windowfocus "$window"
move_to 450 300
xdotool mousedown 1
move_to 420 340
move_to 390 380
xdotool mouseup 1
await title_is 'pi.*ce.seg [*]'
import -window root dragged.png

click File
click 'Save As...'
name_file 'déplacé ü.seg'
await title_is 'd.*plac.*.seg'
# At a distance of 8 and 40 degrees, a pixel of 600 is 0.0097 units, so the node has gone 0.58 left and 0.78 down.
check grep -Eq '^node 2 +-0\.58[0-9]* -0\.77[0-9]* ' 'Données/déplacé ü.seg'

click Export
click 'Mesh for printing (STL)...'
name_file 'maillé.stl'
await test -s Données/maillé.stl
triangles=$(od -An -tu4 -j80 -N4 Données/maillé.stl)
check test "$triangles" -gt 100 -a "$(stat -c %s Données/maillé.stl)" -eq $((84 + 50 * triangles))
await shows maillé.stl
import -window root exported.png

xdotool key F12
name_file 'écran.png'
await test -s Données/écran.png

await shows écran.png
xdotool key ctrl+q
check wait "$viewer"
echo "under_wine: passed; the screenshots are in $PWD"

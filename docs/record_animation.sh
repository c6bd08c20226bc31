#!/usr/bin/env bash
# Records a drag and a pose in the real window, as a GIF. ./dev gallery runs it on a display of its own.
# Usage: record_animation.sh PROGRAM SCENE OUTPUT
#
# It is stop motion: each frame is taken once the viewer has finished its picture, or has had a few seconds of processor
# time for it. So a slow machine gives a smooth film too.
set -euo pipefail

program=$1 scene=$2 output=$3
width=720 height=450 most_bytes=2000000
ticks_per_frame=$((3 * $(getconf CLK_TCK)))
work=$(mktemp -d)
frames=()

XDG_STATE_HOME=$work "$program" view "$scene" --size "${width}x$height" 2> >(grep -v 'unsaved work' >&2) &
viewer=$!
trap 'kill "$viewer"; wait "$viewer" || true; rm -rf "$work"' EXIT

# Prints the pixel at which the scene's camera shows the node with an id.
pixel_of() {
    LC_ALL=C awk -v id="$1" -v w="$width" -v h="$height" '
        $1 == "camera" { ex = $2; ey = $3; ez = $4; fx = $5 - ex; fy = $6 - ey; fz = $7 - ez; half = $8 * atan2(0, -1) / 360 }
        $1 == "node" && $2 == id { px = $3; py = $4; pz = $5 }
        END {
            px -= ex; py -= ey; pz -= ez
            n = sqrt(fx * fx + fy * fy + fz * fz); fx /= n; fy /= n; fz /= n
            level = sqrt(fx * fx + fz * fz); ahead = (px * fx + pz * fz) / level
            scale = h / 2 * cos(half) / sin(half) / (ahead * level + py * fy)
            printf "%d %d\n", w / 2 + scale * (pz * fx - px * fz) / level, h / 2 - scale * (py * level - ahead * fy)
        }' "$scene"
}

processor_time() {
    awk '{ print $14 + $15 }' "/proc/$viewer/stat"
}

# frame HUNDREDTHS. A capture has no pointer in it, so one is drawn.
frame() {
    local before=-1 start file=$work/${#frames[@]}.png
    start=$(processor_time)
    until ((before == $(processor_time) || before - start > ticks_per_frame)); do
        before=$(processor_time)
        sleep 1
    done
    import -window root -crop "${width}x$height+0+0" +repage miff:- | convert - -fill white -stroke black \
        -draw "translate $x,$y polygon 0,0 0,17 4,13 7,20 10,19 7,12 12,12" "$file"
    frames+=(-delay "$1" "$file")
}

# glide STEPS X Y, easing in and out.
glide() {
    local steps=$1 from_x=$x from_y=$y step eased
    for ((step = 1; step <= steps; step++)); do
        eased=$((1000 * step * step * (3 * steps - 2 * step) / steps ** 3))
        x=$((from_x + ($2 - from_x) * eased / 1000)) y=$((from_y + ($3 - from_y) * eased / 1000))
        xdotool mousemove "$x" "$y"
        frame $((step < steps ? 7 : 30))
    done
}

# drag NODE RIGHT DOWN [RIGHT DOWN]...: through each of those offsets from the node, in pixels.
drag() {
    local node_x node_y
    read -r node_x node_y < <(pixel_of "$1")
    glide 4 "$node_x" "$node_y"
    xdotool mousedown 1
    for ((leg = 2; leg < $#; leg += 2)); do
        glide 6 $((node_x + ${*:leg:1})) $((node_y + ${*:leg+1:1}))
    done
    xdotool mouseup 1
}

ear=11 wrist=36 head=4
x=$((width * 3 / 4)) y=$((height / 8))
timeout 60 xdotool search --sync --onlyvisible --name segmarch >/dev/null
xdotool mousemove "$x" "$y" key Tab key shift+m
ticks_per_frame=$((5 * ticks_per_frame)) frame 70 # The shaders compile first.
drag $ear 34 -38
xdotool key shift+p
drag $wrist 26 56 -8 -8
xdotool key shift+m
drag $head 30 8
xdotool key Escape
glide 3 $((width * 3 / 4)) $((height / 8))
frame 120

# One palette for all, so that what stands still is stored once.
convert "$work"/*.png -sample 50% -append +dither -colors 255 -unique-colors "$work/palette.gif"
convert -loop 0 "${frames[@]}" +dither -remap "$work/palette.gif" -fuzz 2% -layers OptimizeTransparency "$work/film.gif"
if (($(wc -c <"$work/film.gif") >= most_bytes)); then
    echo "the animation has $(wc -c <"$work/film.gif") bytes, over the limit of $most_bytes" >&2
    exit 1
fi
cp "$work/film.gif" "$output"

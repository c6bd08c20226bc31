// One finger is the left button, and two pan and zoom. The first is held back until it moves or lifts, since a second
// may follow, and a pinch must not start by dragging a node.
const touch = {
    fingers: new Map(),
    state: "none", // then "held", "pressed" or "pinching"
    start: null,

    // The middle of the first two fingers, and how far apart they are.
    span() {
        const [a, b] = touch.fingers.values();
        return {clientX: (a.clientX + b.clientX) / 2, clientY: (a.clientY + b.clientY) / 2,
                width: Math.max(1, Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY))};
    },

    press() {
        input.moveTo(touch.start);
        input.setButtons(1);
        touch.state = "pressed";
    },

    down(event) {
        touch.fingers.set(event.pointerId, event);
        touch.start = event;
        touch.state = touch.fingers.size === 1 ? "held" : "pinching";
        input.setButtons(0);
        if (touch.fingers.size === 2)
            input.moveTo(touch.span());
        if (touch.fingers.size === 3) // With no keys, nothing else could bring a hidden panel back.
            input.send(INPUT_KEY, {key: NAMED_KEYS.Tab});
    },

    move(event) {
        const SLOP_POINTS = 8, before = touch.fingers.size > 1 ? touch.span() : null;
        touch.fingers.set(event.pointerId, event);
        if (before) {
            const now = touch.span();
            input.x = now.clientX * devicePixelRatio;
            input.y = now.clientY * devicePixelRatio;
            return input.pinch(now.clientX - before.clientX, now.clientY - before.clientY, now.width / before.width);
        }
        if (touch.state === "held" &&
            Math.hypot(event.clientX - touch.start.clientX, event.clientY - touch.start.clientY) > SLOP_POINTS)
            touch.press();
        if (touch.state === "pressed")
            input.moveTo(event);
    },

    up(event) {
        touch.fingers.delete(event.pointerId);
        if (touch.state === "held" && event.type === "pointerup")
            touch.press();
        input.setButtons(0);
        if (touch.fingers.size === 0)
            touch.state = "none";
    },

    onPointer(event) {
        if (event.type === "pointerdown")
            touch.down(event);
        else if (touch.fingers.has(event.pointerId))
            (event.type === "pointermove" ? touch.move : touch.up)(event);
    },
};

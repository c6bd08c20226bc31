// One finger is the left button, and two pan and zoom. The first is held back until it moves or lifts, since a second
// may follow, and only then is it known for a tap, a long press or a drag. viewer/input/finger.h takes it from there.
const touch = {
    /** @type {Map<number, PointerEvent>} */
    fingers: new Map(),
    /** @type {"none" | "held" | "pressed" | "pinching"} */
    state: "none",
    /** @type {?PointerEvent} */
    start: null,
    coarsePointer: matchMedia("(pointer: coarse)"),

    // Whether to lay the editor out for fingers.
    isUsual: () => (link.option("touch") ?? (touch.coarsePointer.matches ? "1" : "0")) !== "0",

    // The middle of the first two fingers, and how far apart they are.
    span() {
        const [a, b] = touch.fingers.values();
        return {clientX: (a.clientX + b.clientX) / 2, clientY: (a.clientY + b.clientY) / 2,
                width: Math.max(1, Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY))};
    },

    /** @param {{clientX: number, clientY: number}} place */
    moveTo: place => input.moveTo(place, {byFinger: true}),

    /** @param {object} details */
    press(details) {
        touch.moveTo(touch.start);
        input.send(INPUT_PRESS, {byFinger: true, ...details});
        touch.state = "pressed";
    },

    /** @param {PointerEvent} event */
    down(event) {
        if (touch.state === "pressed")
            input.send(INPUT_RELEASE, {byFinger: true, cancelled: true});
        touch.fingers.set(event.pointerId, event);
        touch.start = event;
        touch.state = touch.fingers.size === 1 ? "held" : "pinching";
        if (touch.fingers.size === 2)
            touch.moveTo(touch.span());
        else if (embed.isOn)
            embed.lookUnder(event);
    },

    /** @param {PointerEvent} event */
    move(event) {
        const SLOP_POINTS = 8, before = touch.fingers.size > 1 ? touch.span() : null;
        touch.fingers.set(event.pointerId, event);
        if (before) {
            const now = touch.span();
            input.x = now.clientX * devicePixelRatio;
            input.y = now.clientY * devicePixelRatio;
            return input.pinch(now.clientX - before.clientX, now.clientY - before.clientY, now.width / before.width,
                               {byFinger: true});
        }
        const across = event.clientX - touch.start.clientX, down = event.clientY - touch.start.clientY;
        if (touch.state === "held" && Math.hypot(across, down) > SLOP_POINTS && !embed.leavesToPage(across, down))
            touch.press({slideX: across * devicePixelRatio, slideY: down * devicePixelRatio});
        if (touch.state === "pressed")
            touch.moveTo(event);
    },

    /** @param {PointerEvent} event */
    up(event) {
        const LONG_PRESS_MS = 500, TAP_SECONDS = 0.25, cancelled = event.type === "pointercancel";
        const isTap = touch.state === "held" && !cancelled;
        const modifiers = isTap && event.timeStamp - touch.start.timeStamp > LONG_PRESS_MS ? WITH_SHIFT : input.modifiers;
        touch.fingers.delete(event.pointerId);
        embed.isAwake = isTap || (embed.isAwake && !cancelled);
        if (isTap)
            touch.press({modifiers});
        if (touch.state === "pressed")
            input.send(INPUT_RELEASE, {byFinger: true, cancelled, modifiers});
        if (touch.fingers.size > 0)
            return;
        touch.state = "none";
        if (!embed.isOn) // There, a touch brings the handles up.
            input.send(INPUT_LEAVE);
        if (isTap) // Safari allows a keyboard, a picker or the clipboard only within the tap's own event.
            threads.hurry(TAP_SECONDS);
    },

    /** @param {PointerEvent} event */
    onPointer(event) {
        if (event.type === "pointerdown")
            touch.down(event);
        else if (touch.fingers.has(event.pointerId))
            (event.type === "pointermove" ? touch.move : touch.up)(event);
    },
};

// The queue of events, and the mouse, the trackpad and the keyboard. The numbers are those of window.h and input.h.
const EVENT_INPUT = 0, EVENT_DROP = 1, EVENT_ADD = 2, EVENT_REDRAW = 4, EVENT_NEW_CONTEXT = 5, EVENT_HIDDEN = 6;
const INPUT_MOVE = 0, INPUT_PRESS = 1, INPUT_RELEASE = 2, INPUT_WHEEL = 3, INPUT_KEY = 4, INPUT_LEAVE = 5,
      INPUT_PINCH = 6;
const WITH_SHIFT = 1, WITH_CTRL = 2;
const NAMED_KEYS = {Escape: 256, Enter: 257, Tab: 258, Delete: 259, Backspace: 260, F1: 261, F2: 262, // F2 is for F12
                    ArrowLeft: 263, ArrowRight: 264, Home: 265, End: 266, " ": 32};
const EVENT_FIELDS = ["kind", "inputKind", "x", "y", "modifiers", "seconds", "button", "wheel", "slideX", "slideY",
                      "spread", "key", "character", "repeat", "byFinger", "cancelled"];

const input = {
    queue: [],
    /** @type {Set<() => void>} */
    sleepers: new Set(),
    x: 0, y: 0, modifiers: 0, buttons: 0, afterDeadKey: false,
    lastWheel: {timeStamp: -Infinity, fromTrackpad: false},

    push(event) {
        input.queue.push(event);
        input.sleepers.forEach(wake => wake());
    },

    next: () => input.queue.shift(),

    wait: seconds => input.queue.length > 0 || seconds <= 0 || new Promise(resolve => {
        const wake = () => {
            clearTimeout(timer);
            input.sleepers.delete(wake);
            resolve(true);
        };
        const timer = Number.isFinite(seconds) ? setTimeout(wake, 1000 * seconds) : 0;
        input.sleepers.add(wake);
    }),

    // A run of movements comes as its last, and a run of pinches as their sum.
    send(inputKind, details) {
        const {x, y, modifiers} = input, last = input.queue.at(-1);
        const event = {kind: EVENT_INPUT, inputKind, x, y, modifiers, seconds: performance.now() / 1000, ...details};
        const continues = last?.inputKind === inputKind && last.modifiers === modifiers;
        if (continues && inputKind === INPUT_PINCH) {
            for (const name of ["slideX", "slideY", "wheel"])
                event[name] += last[name];
            event.spread *= last.spread;
        }
        if (continues && (inputKind === INPUT_MOVE || inputKind === INPUT_PINCH))
            input.queue.pop();
        input.push(event);
    },

    moveTo({clientX, clientY}, details = {}) {
        input.x = clientX * devicePixelRatio;
        input.y = clientY * devicePixelRatio;
        input.send(INPUT_MOVE, details);
    },

    // Over a panel, it scrolls instead.
    pinch(slideX, slideY, spread, details = {}) {
        const POINTS_PER_NOTCH = 70;
        input.send(INPUT_PINCH, {slideX: slideX * devicePixelRatio, slideY: slideY * devicePixelRatio, spread,
                                 wheel: slideY / POINTS_PER_NOTCH, ...details});
    },

    setModifiers({shiftKey = false, ctrlKey = false, metaKey = false}) {
        const modifiers = (shiftKey ? WITH_SHIFT : 0) | (ctrlKey || metaKey ? WITH_CTRL : 0);
        if (modifiers === input.modifiers)
            return;
        input.modifiers = modifiers;
        input.send(INPUT_MOVE);
    },

    // A second button comes with no event of its own. The bits are in the order of MouseButton.
    setButtons(buttons) {
        for (let button = 0; button < 3; button++)
            if ((buttons ^ input.buttons) >> button & 1)
                input.send(buttons >> button & 1 ? INPUT_PRESS : INPUT_RELEASE, {button});
        input.buttons = buttons;
    },

    /** @param {PointerEvent} event */
    isFinger: event => event.pointerType === "touch" || (event.pointerType === "pen" && touch.isUsual()),

    onPointer(event) {
        if (event.type === "pointerdown")
            graphics.canvas.setPointerCapture(event.pointerId);
        if (input.isFinger(event))
            return touch.onPointer(event);
        input.setModifiers(event);
        if (event.type !== "pointercancel")
            input.moveTo(event);
        input.setButtons(event.buttons);
    },

    // No browser says which device scrolled. A wheel moves in whole notches and only one way, and a run of events
    // keeps the device of its first. A trackpad's pinch comes as a small scroll with Ctrl.
    onWheel(event) {
        const RUN_MS = 250, NOTCH = 120, PINCH_RATE = 0.01;
        if (embed.isOn && !event.ctrlKey)
            return;
        event.preventDefault();
        const inLines = event.deltaMode !== WheelEvent.DOM_DELTA_PIXEL, turn = event.wheelDeltaY;
        const inNotches = inLines || (event.deltaX === 0 && turn !== 0 &&
                                      (turn % NOTCH === 0 || Math.round(turn * devicePixelRatio) % NOTCH === 0));
        const fromTrackpad =
            event.timeStamp - input.lastWheel.timeStamp < RUN_MS ? input.lastWheel.fromTrackpad : !inNotches;
        input.lastWheel = {timeStamp: event.timeStamp, fromTrackpad};
        if (event.ctrlKey && (fromTrackpad || Math.abs(event.deltaY) < NOTCH / 4))
            input.pinch(0, 0, Math.exp(-PINCH_RATE * event.deltaY));
        else if (fromTrackpad)
            input.pinch(-event.deltaX, -event.deltaY, 1);
        else
            input.send(INPUT_WHEEL, {wheel: turn / NOTCH || -Math.sign(event.deltaY)});
    },

    // As in window.c: a letter goes by the layout unless that is not Latin, and a digit by its place.
    keyOf({key, code, shiftKey, altKey}) {
        if (Object.hasOwn(NAMED_KEYS, key))
            return NAMED_KEYS[key];
        const digit = /^(?:Digit|Numpad)(\d)$/.exec(code), place = /^Key([A-Z])$/.exec(code);
        if (digit)
            return shiftKey ? 0 : digit[1].charCodeAt(0);
        if (/^[ -~]$/.test(key) && !altKey)
            return /[a-z]/i.test(key) ? key.toUpperCase().charCodeAt(0) : 0;
        return place ? place[1].charCodeAt(0) : 0;
    },

    // The browser keeps its own shortcuts. Alt stands in for Ctrl with the three that the editor has too.
    onKey(event) {
        input.setModifiers(event);
        const key = input.keyOf(event), name = String.fromCharCode(key), repeat = event.repeat;
        const altGraph = event.getModifierState("AltGraph") && (event.ctrlKey || !event.altKey);
        const commands = (event.ctrlKey || event.metaKey) && !altGraph, alt = event.altKey && !altGraph;
        if (alt && !commands && "NLR".includes(name)) {
            input.send(INPUT_KEY, {key, repeat, modifiers: input.modifiers | WITH_CTRL});
            return event.preventDefault();
        }
        if (commands && (/[NLRTWQV0-9]/.test(name) || event.key === "Tab" || (event.shiftKey && /[CIJ]/.test(name))))
            return; // Ctrl+V comes back as a paste event, with the text.
        const presses = key !== 0 && !alt && !altGraph, types = !commands && [...event.key].length === 1;
        // A digit takes no accent, and the browser does not say which was pending. A mark keeps 10^2 from reading as 102.
        if (input.afterDeadKey && /^\d$/.test(event.key))
            input.send(INPUT_KEY, {key: 0, character: "^".charCodeAt(0), modifiers: 0});
        input.afterDeadKey = event.key === "Dead" || (input.afterDeadKey && event.key === "Shift");
        if (presses)
            input.send(INPUT_KEY, {key, repeat});
        if (types) {
            const character = event.key.codePointAt(0);
            const isKey = /[!-/:-@[-`{-~]/.test(event.key) || (event.shiftKey && /\d/.test(event.key));
            input.send(INPUT_KEY, {key: isKey ? character : 0, character, modifiers: 0});
        }
        if (presses || (types && !alt))
            event.preventDefault();
    },

    listen() {
        const canvas = graphics.canvas;
        for (const type of ["pointerdown", "pointermove", "pointerup", "pointercancel"])
            canvas.addEventListener(type, input.onPointer);
        canvas.addEventListener("pointerleave", event => input.isFinger(event) || input.send(INPUT_LEAVE));
        canvas.addEventListener("wheel", input.onWheel, {passive: false});
        canvas.addEventListener("contextmenu", event => event.preventDefault());
        canvas.addEventListener("mousedown", event => event.button === 1 && event.preventDefault());
        if (!embed.isOn)
            addEventListener("keydown", input.onKey);
        addEventListener("keyup", input.setModifiers);
        addEventListener("blur", () => input.setModifiers({}));
        addEventListener("resize", () => input.push({kind: EVENT_REDRAW}));

        let scale = 1; // Safari has events of its own for a trackpad's pinch.
        addEventListener("gesturestart", event => {
            event.preventDefault();
            scale = 1;
        });
        addEventListener("gesturechange", event => {
            event.preventDefault();
            if (touch.fingers.size === 0)
                input.pinch(0, 0, event.scale / scale);
            scale = event.scale;
        });
    },
};

// A phone brings up its keyboard only for an element of the page's. So while a field of the editor is in use, a real one
// is shown at the top, clear of the keyboard, and each change to it is typed over the editor's.
const keyboard = {
    form: document.querySelector("form"),
    field: document.querySelector("input"),

    /**
     * @param {string} label
     * @param {string} text
     */
    show(label, text) {
        keyboard.form.querySelector("span").textContent = label;
        keyboard.form.hidden = false;
        keyboard.field.value = text;
        keyboard.field.focus();
        keyboard.field.select();
    },

    hide() {
        keyboard.field.blur();
        keyboard.form.hidden = true;
    },

    /** @param {object} details */
    press: details => input.send(INPUT_KEY, {byFinger: true, modifiers: 0, ...details}),

    retype() {
        keyboard.press({key: "A".charCodeAt(0), modifiers: WITH_CTRL});
        if (!keyboard.field.value)
            keyboard.press({key: NAMED_KEYS.Backspace});
        for (const character of keyboard.field.value)
            keyboard.press({character: character.codePointAt(0)});
    },

    /** @param {number} key */
    finish(key) {
        const PATIENCE_SECONDS = 0.25;
        keyboard.press({key});
        threads.hurry(PATIENCE_SECONDS); // If the text is refused, the keyboard must come back within this event.
    },

    listen() {
        const {form, field} = keyboard;
        field.addEventListener("input", keyboard.retype);
        for (const type of ["keydown", "keyup", "paste"])
            form.addEventListener(type, event => event.stopPropagation());
        form.addEventListener("keydown", event => event.key === "Escape" && keyboard.finish(NAMED_KEYS.Escape));
        for (const [type, key] of Object.entries({submit: NAMED_KEYS.Enter, reset: NAMED_KEYS.Escape}))
            form.addEventListener(type, event => {
                event.preventDefault();
                keyboard.finish(key);
            });
        // The click that would follow a tap takes the focus from the field.
        graphics.canvas.addEventListener("touchend", event => {
            if (event.cancelable)
                event.preventDefault();
            if (!form.hidden)
                field.focus();
        });
    },
};

// The system's clipboard. Ctrl+V hands its text over freely, but a menu's Paste has to ask for it.
const clipboard = {
    pasted: null, // by a Ctrl+V that the program has yet to see
    copied: "",   // for when the browser refuses

    async read() {
        const pasted = clipboard.pasted;
        clipboard.pasted = null;
        return pasted ?? await navigator.clipboard?.readText().catch(() => null) ?? clipboard.copied;
    },

    // Unlike navigator.clipboard, this is there on plain http too.
    write(text) {
        clipboard.copied = text;
        clipboard.pasted = null;
        const fill = event => {
            event.clipboardData.setData("text/plain", text);
            event.preventDefault();
        };
        document.addEventListener("copy", fill);
        if (!document.execCommand("copy"))
            navigator.clipboard?.writeText(text).catch(() => showMessage("The browser refused to copy", true));
        document.removeEventListener("copy", fill);
    },

    listen() {
        addEventListener("paste", event => {
            event.preventDefault();
            clipboard.pasted = event.clipboardData.getData("text/plain");
            input.send(INPUT_KEY, {key: "V".charCodeAt(0), modifiers: WITH_CTRL});
        });
    },
};

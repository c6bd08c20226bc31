// Starts the program, which createProgram makes from Emscripten's output.
let pristinePage = null; // for Share
let program = null;
let messageHeldUntil = 0;

function randomName() {
    return crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
}

// A message stays until the next frame is drawn, or for some seconds if it is only `passing` news.
function showMessage(text, passing = false) {
    const PASSING_MS = 8000, box = document.getElementById("message");
    if (!text && performance.now() < messageHeldUntil)
        return;
    box.textContent = text;
    box.hidden = !text;
    if (passing) {
        messageHeldUntil = performance.now() + PASSING_MS;
        setTimeout(showMessage, PASSING_MS + 100, "");
    }
}

function fail(reason) {
    const kept = recovery.slots.size > 0 ? " Reload the page to recover your work." : "";
    showMessage(`segmarch cannot run: ${reason}.${kept}`);
    messageHeldUntil = Infinity;
    console.error(reason);
}

async function instantiate(imports) {
    for (const name of ["page_pause", "page_wait", "page_clipboard"])
        imports.env[name] = threads.suspending(imports.env[name], name);
    const wasm = await files.unpack(document.getElementById("wasm").textContent);
    return (await WebAssembly.instantiate(await wasm.arrayBuffer(), imports)).instance;
}

async function start() {
    pristinePage = document.documentElement.cloneNode(true);
    if (!globalThis.WebAssembly || !globalThis.DecompressionStream)
        throw new Error("this browser is too old, or has WebAssembly turned off");
    showMessage("Starting segmarch");
    if (embed.isOn)
        embed.start();
    await embed.inSight;
    program = await createProgram({
        instantiateWasm(imports, done) {
            instantiate(imports).then(done, problem => fail(problem.message));
            return {};
        },
        preRun: [module => {
            module.ENV.XDG_STATE_HOME = recovery.STATE_FOLDER;
            if (link.address.has("controls")) // for tests: see viewer/ui/control_map.h
                module.ENV.SEGMARCH_CONTROL_MAP = "/tmp/controls";
        }],
    });
    if (!embed.isOn)
        await recovery.start();
    for (const part of embed.isOn ? [files, input] : [files, input, clipboard, keyboard])
        part.listen();
    const expectsScene = files.openFirst();
    threads.start(() => program.asm.page_main(expectsScene), program.asm.stackSave());
}

addEventListener("DOMContentLoaded", () => start().catch(problem => fail(problem.message)));

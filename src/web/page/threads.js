// Threads that take turns. A page on file:// has no shared memory, so each is a coroutine. Binaryen's Asyncify pass has
// rewritten the program so that a call that waits can unwind to here, saving its callers' locals, and be rewound later.

/**
 * @typedef {object} Thread
 * @property {() => void} enter calls its first function
 * @property {number} stack C's stack pointer
 * @property {number} context its current WebGL context
 * @property {?Promise<any>} awaited what it is suspended on
 * @property {string} [reason] the import that it waits in
 * @property {any} [result] of the wait that it is being rewound to
 */
const threads = {
    SAVED_BYTES: 1 << 18, // of locals, which go on the unused part of the thread's stack
    /** @type {Thread[]} the main thread first */
    all: [],
    /** @type {?Thread} */
    running: null,
    hurrying: false,

    /**
     * Makes an import of a function that returns a promise.
     * @param {(...values: number[]) => Promise<any>} wait
     * @param {string} reason
     */
    suspending: (wait, reason) => (/** @type {number[]} */ ...values) => {
        const thread = threads.running;
        if (thread.awaited) {
            program.asm.asyncify_stop_rewind();
            thread.awaited = null;
            return thread.result;
        }
        const stack = program.asm.stackSave(), saved = stack - threads.SAVED_BYTES, awaited = wait(...values);
        Object.assign(thread, {stack, context: graphics.useContext(0), awaited, reason});
        awaited.then(result => thread.awaited === awaited && threads.resume(thread, result));
        program.HEAPU32.set([saved + 8, stack], saved >> 2);
        program.asm.asyncify_start_unwind(saved);
    },

    /**
     * Runs it until it next waits, or ends.
     * @param {Thread} thread
     * @param {any} [result]
     */
    resume(thread, result) {
        if (!threads.all.includes(thread))
            return;
        threads.running = Object.assign(thread, {result});
        try {
            program.asm.stackRestore(thread.stack);
            graphics.useContext(thread.context);
            if (thread.awaited)
                program.asm.asyncify_start_rewind(thread.stack - threads.SAVED_BYTES);
            thread.enter();
            if (thread.awaited)
                program.asm.asyncify_stop_unwind();
            else
                threads.all = threads.all.filter(other => other !== thread);
        } catch (problem) {
            threads.all = [];
            fail(problem.message);
        }
        threads.running = null;
    },

    /**
     * @param {() => void} enter
     * @param {number} stack
     */
    start(enter, stack) {
        const thread = {enter, stack, context: 0, awaited: null};
        threads.all.push(thread);
        threads.pause(0).then(() => thread.awaited || threads.resume(thread)); // A hurry may have begun it.
    },

    /**
     * Has the program take its events now, within the browser's own event, by cutting every wait short. It draws nothing
     * meanwhile. A page that is being left gets no later turn, and only a tap's own handler may bring up a keyboard.
     * @param {number} seconds after which it gives up
     */
    hurry(seconds) {
        const end = performance.now() + 1000 * seconds;
        if (threads.running)
            return;
        threads.hurrying = true;
        for (let main; (main = threads.all[0]) && performance.now() < end;) {
            if (main.reason === "page_pause") // It may be waiting for another thread.
                [...threads.all].forEach(thread => threads.resume(thread));
            else if (main.reason === "page_wait" && input.queue.length > 0)
                threads.resume(main);
            else
                break;
        }
        threads.hurrying = false;
        input.push({kind: EVENT_REDRAW});
    },

    /**
     * A timer would be put off by 4 ms, or by a second in a hidden tab. A message is not.
     * @param {number} seconds
     */
    pause: seconds => new Promise(resolve => {
        if (seconds > 0)
            return setTimeout(resolve, 1000 * seconds);
        const {port1, port2} = new MessageChannel();
        port1.onmessage = () => resolve(port1.close());
        port2.postMessage(0);
    }),
};

// Threads that take turns. A page on file:// has no shared memory, so each is a coroutine, which WebAssembly's promise
// integration suspends. That keeps the machine's stack; C's stack pointer and the current context are kept here.
const threads = {
    // Each wakes in a task of its own, so no other can run between the restoring of its stack and its resuming.
    suspending: wait => new WebAssembly.Suspending(async (...values) => {
        const stack = program.asm.stackSave(), context = graphics.useContext(0);
        const result = await wait(...values);
        program.asm.stackRestore(stack);
        graphics.useContext(context);
        return result;
    }),

    // A timer would be put off by 4 ms, or by a second in a hidden tab. A message is not.
    pause: seconds => new Promise(resolve => {
        if (seconds > 0)
            return setTimeout(resolve, 1000 * seconds);
        const {port1, port2} = new MessageChannel();
        port1.onmessage = () => resolve(port1.close());
        port2.postMessage(0);
    }),

    run: (name, value) => WebAssembly.promising(program.asm[name])(value).catch(problem => fail(problem.message)),

    async start(thread, stackEnd) {
        await threads.pause(0);
        program.asm.stackRestore(stackEnd);
        threads.run("page_thread_run", thread);
    },
};

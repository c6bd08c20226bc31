// An Emscripten library: the functions of page.h, as calls to the page's scripts. Only this file sees pointers.
mergeInto(LibraryManager.library, {
    $newString: function (text) {
        const bytes = new TextEncoder().encode(text + "\0"), at = _malloc(bytes.length);
        if (at)
            HEAPU8.set(bytes, at);
        return at;
    },

    page_pause: function (seconds) { return threads.pause(seconds); },
    page_wait: function (seconds) { return graphics.nextFrame().then(() => input.wait(seconds)).then(() => embed.inSight); },
    page_thread_start: function (thread, stackEnd) { threads.start(() => program.asm.page_thread_run(thread), stackEnd); },

    page_next_event__deps: ["$newString"],
    page_next_event: function (fields, paths) {
        const event = input.next();
        if (!event)
            return false;
        const strings = event.paths ? newString(event.paths.join("\0")) : 0;
        HEAPU32[paths >> 2] = strings;
        HEAPF64.set([...EVENT_FIELDS.map(name => event[name] || 0), strings ? event.paths.length : 0], fields >> 3);
        return true;
    },
    page_size: function (size) { HEAPF64.set(graphics.measure(), size >> 3); },
    page_drew: function () { graphics.drew(); },
    page_set_title: function (title) { document.title = UTF8ToString(title); },
    page_pick_files: function (extensions, toAdd) { files.pick(UTF8ToString(extensions), toAdd); },
    page_clipboard__deps: ["$newString"],
    page_clipboard: function () { return clipboard.read().then(newString); },
    page_set_clipboard: function (text) { clipboard.write(UTF8ToString(text)); },
    page_link_option__deps: ["$newString"],
    page_link_option: function (name) {
        const value = link.option(UTF8ToString(name));
        return value === null ? 0 : newString(value);
    },
    page_share_option: function (name, value) { link.toShare.set(UTF8ToString(name), UTF8ToString(value)); },
    page_is_touched: function () { return touch.isUsual(); },
    page_show_keyboard: function (label, text) { keyboard.show(UTF8ToString(label), UTF8ToString(text)); },
    page_hide_keyboard: function () { keyboard.hide(); },
    page_set_over_node: function (isOver) { embed.setOverNode(isOver !== 0); },
    page_text_width: function (text, height) { return glyphs.width(UTF8ToString(text), height); },
    page_draw_text: function (text, width, height, rgba) { HEAPU8.set(glyphs.draw(UTF8ToString(text), width, height), rgba); },
    page_fail: function (message) { fail(UTF8ToString(message)); },

    page_context_create: function (onScreen) { return graphics.createContext(onScreen); },
    page_context_destroy: function (context) { graphics.destroyContext(context); },
    page_context_use: function (context) { return graphics.useContext(context); },
    page_program_is_compiling: function (program) { return graphics.isCompiling(program); },
    page_timer_start: function (timer) { graphics.timers().running = timer; },
    page_timer_stop: function () { graphics.timers().stop(); },
    page_timer_seconds: function (timer) { return graphics.timers().seconds(timer); },
});

// The canvas and WebGL's contexts.

// Times the device's work with fences. A fence is only seen to pass some time after it has, so the time counts up to
// the last look that found it waiting. What is left of that delay is taken off whenever the device starts from rest.
// Presenting a frame has a fence too, with no timer, or its time would be charged to the work that is queued behind it.
class FenceTimers {
    static DELAY_MS = 8;
    static UNSEEN_MS = 2;
    static GUESS_MS = 4;
    running = 0;
    waiting = [];
    results = new Map();
    busySince = 0;
    seenBusy = 0;
    fromRest = true;
    poller = 0;

    constructor(gl) {
        this.gl = gl;
    }

    stop(timer = this.running) {
        if (this.waiting.length === 0) {
            this.busySince = this.seenBusy = performance.now();
            this.fromRest = true;
        }
        this.results.delete(timer);
        this.waiting.push({timer, fence: this.gl.fenceSync(this.gl.SYNC_GPU_COMMANDS_COMPLETE, 0)});
        this.poller ||= setTimeout(() => this.poll());
    }

    poll() {
        const gl = this.gl, now = performance.now();
        const busy = this.waiting.findIndex(
            ({fence}) => fence && gl.getSyncParameter(fence, gl.SYNC_STATUS) === gl.UNSIGNALED);
        const done = this.waiting.splice(0, busy < 0 ? Infinity : busy);
        let ms = Math.min(now, this.seenBusy + FenceTimers.UNSEEN_MS) - this.busySince;
        if (this.fromRest)
            ms = Math.max(ms / 4, ms - FenceTimers.DELAY_MS);
        if (done[0]?.timer === null)
            ms = Math.min(now - this.seenBusy, FenceTimers.UNSEEN_MS);
        const timed = done.filter(({timer}) => timer !== null);
        for (const {timer} of timed)
            this.results.set(timer, ms / 1000 / timed.length);
        for (const {fence} of done) {
            gl.deleteSync(fence);
            this.busySince = now;
            this.fromRest = false;
        }
        this.seenBusy = now;
        this.poller = this.waiting.length > 0 ? setTimeout(() => this.poll()) : 0;
    }

    // No fence passes until the browser has had a turn, so in a hurry there is only a guess.
    seconds(timer) {
        return this.results.get(timer) ?? (threads.hurrying ? FenceTimers.GUESS_MS / 1000 : -1);
    }
}

const graphics = {
    canvas: document.querySelector("canvas"),
    screen: null, // its context
    screenTimers: null,
    frames: 0,
    framePending: false,
    frameFence: null, // passed once the device has drawn the last frame
    renewing: false, // from the return of a lost context until its first frame

    // False if the context cannot draw into floats. Phones often cannot blend or filter them, but can with halves,
    // which are fine enough for sums of light and of steps, and for the slice.
    extend(gl) {
        const halves = new Map(), {texImage2D} = Object.getPrototypeOf(gl);
        if (!gl.getExtension("EXT_float_blend"))
            halves.set(gl.RGBA32F, gl.RGBA16F).set(gl.RG32F, gl.RG16F);
        if (!gl.getExtension("OES_texture_float_linear"))
            halves.set(gl.R32F, gl.R16F);
        gl.texImage2D = (target, level, format, ...rest) =>
            texImage2D.call(gl, target, level, halves.get(format) ?? format, ...rest);
        gl.getExtension("EXT_conservative_depth"); // The shaders see it only once it has been asked for.
        // Direct3D and Metal take a flat input from a triangle's first vertex, and OpenGL from its last. Ours are the
        // same at each, so the browser is spared a geometry shader, or the rewriting of indices.
        const provoking = gl.getExtension("WEBGL_provoking_vertex");
        provoking?.provokingVertexWEBGL(provoking.FIRST_VERTEX_CONVENTION_WEBGL);
        return gl.getExtension("EXT_color_buffer_float") !== null;
    },

    // The browser answers these questions only once the device has caught up, and the tab hangs until then.
    neverWait(gl, timers) {
        const {getError, checkFramebufferStatus, getParameter} = Object.getPrototypeOf(gl);
        // An error keeps until it is asked for, and drawing into a bad framebuffer is one. Those of a lost context have
        // to be cleared at once.
        const mayAsk = () => timers.waiting.length === 0 || graphics.renewing;
        gl.getError = () => mayAsk() ? getError.call(gl) : gl.NO_ERROR;
        gl.checkFramebufferStatus = target => mayAsk() ? checkFramebufferStatus.call(gl, target) : gl.FRAMEBUFFER_COMPLETE;
        // The panel asks for these to put them back. The renderer sets each before it draws, so any value will do.
        const answers = new Map([gl.VIEWPORT, gl.SCISSOR_BOX, gl.BLEND_SRC_RGB, gl.BLEND_DST_RGB, gl.BLEND_SRC_ALPHA,
                                 gl.BLEND_DST_ALPHA, gl.BLEND_EQUATION_RGB, gl.BLEND_EQUATION_ALPHA]
                                    .map(name => [name, gl.getParameter(name)]));
        gl.getParameter = name => answers.get(name) ?? getParameter.call(gl, name);
    },

    createContext(onScreen) {
        const canvas = onScreen ? graphics.canvas : document.createElement("canvas");
        const gl = canvas.getContext("webgl2", {alpha: false, depth: false, antialias: false,
                                                powerPreference: "high-performance"});
        if (!gl || !graphics.extend(gl))
            return 0;
        const handle = program.GL.registerContext(gl, {majorVersion: 2, enableExtensionsByDefault: false});
        const timers = program.GL.getContext(handle).timers = new FenceTimers(gl);
        if (onScreen) {
            graphics.screen = gl;
            graphics.screenTimers = timers;
            graphics.neverWait(gl, timers);
            graphics.surviveLoss();
        }
        graphics.nameDriver(gl); // Emscripten keeps the first answer, from whichever context.
        return handle;
    },

    surviveLoss() {
        graphics.canvas.addEventListener("webglcontextlost", event => {
            event.preventDefault(); // This asks for it back.
            showMessage("The browser has taken the graphics away. Your scene is safe, and will be back when they are.");
        });
        graphics.canvas.addEventListener("webglcontextrestored", () => {
            graphics.extend(graphics.screen);
            graphics.renewing = true;
            graphics.frameFence = null;
            input.push({kind: EVENT_NEW_CONTEXT});
        });
    },

    destroyContext(handle) {
        const gl = program.GL.getContext(handle).GLctx;
        program.GL.deleteContext(handle);
        if (gl !== graphics.screen)
            gl.getExtension("WEBGL_lose_context")?.loseContext(); // A page may have only a few at once.
    },

    // WebGL gives a driver's true name only through an extension.
    nameDriver(gl) {
        const info = gl.getExtension("WEBGL_debug_renderer_info"), getParameter = gl.getParameter.bind(gl);
        const unmasked = info && {[gl.RENDERER]: info.UNMASKED_RENDERER_WEBGL, [gl.VENDOR]: info.UNMASKED_VENDOR_WEBGL};
        gl.getParameter = name => getParameter(unmasked?.[name] ?? name);
    },

    useContext(handle) {
        const before = program.GL.currentContext?.handle ?? 0;
        program.GL.makeContextCurrent(handle);
        return before;
    },

    isCompiling(handle) {
        const gl = program.GL.currentContext.GLctx, parallel = gl.getExtension("KHR_parallel_shader_compile");
        return parallel !== null && !threads.hurrying &&
               gl.getProgramParameter(program.GL.programs[handle], parallel.COMPLETION_STATUS_KHR) === false;
    },

    timers: () => program.GL.currentContext.timers,

    // A new size clears the canvas, so it is set only here, just before a frame.
    measure() {
        const canvas = graphics.canvas, box = canvas.getBoundingClientRect();
        const width = Math.round(box.width * devicePixelRatio), height = Math.round(box.height * devicePixelRatio);
        if (graphics.screen.isContextLost() || threads.hurrying || !embed.isInSight)
            return [0, 0, 1];
        if (canvas.width !== width || canvas.height !== height) {
            Object.assign(canvas, {width, height});
            input.push({kind: EVENT_REDRAW});
        }
        return [width, height, devicePixelRatio];
    },

    drew() {
        graphics.frames++;
        graphics.framePending = true;
        graphics.renewing = false;
        if (!graphics.screen.isContextLost())
            showMessage("");
    },

    // A hidden tab has no frames, but its work should still be saved.
    async nextFrame() {
        const HIDDEN_FRAME_MS = 250, POLL_SECONDS = 0.002, gl = graphics.screen;
        if (!graphics.framePending)
            return threads.pause(0);
        graphics.framePending = false;
        graphics.screenTimers.stop(null);
        const earlier = graphics.frameFence;
        graphics.frameFence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
        await new Promise(resolve => {
            requestAnimationFrame(resolve);
            setTimeout(resolve, HIDDEN_FRAME_MS);
        });
        // The browser would let frames pile up in front of a slow device. This keeps to two, as a window's swap does.
        while (earlier && gl.getSyncParameter(earlier, gl.SYNC_STATUS) === gl.UNSIGNALED)
            await threads.pause(POLL_SECONDS);
        gl.deleteSync(earlier);
    },
};

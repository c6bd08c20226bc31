// ?embed: the picture alone, as a guest in another page. The keys, the wheel and a swipe up or down stay that page's.
const embed = {
    isOn: (link.option("embed") ?? "0") !== "0",
    isInSight: true,
    /** @type {Promise<void>} */
    inSight: Promise.resolve(),
    isOverNode: false,
    isAwake: false, // from a tap until the page is next scrolled by a swipe here, or the frame is out of sight

    // Whether a touch keeps the page from scrolling.
    holdsNode: () => embed.isAwake && embed.isOverNode,

    /** @param {boolean} isOver */
    setOverNode(isOver) {
        embed.isOverNode = isOver;
        graphics.canvas.style.cursor = isOver ? "move" : "grab";
    },

    /**
     * The browser must be told at a touch's start whether it may scroll.
     * @param {PointerEvent} event
     */
    lookUnder(event) {
        const PATIENCE_SECONDS = 0.1;
        touch.moveTo(event);
        threads.hurry(PATIENCE_SECONDS);
    },

    /**
     * Whether a swipe that starts this way is to scroll the page.
     * @param {number} across
     * @param {number} down
     */
    leavesToPage: (across, down) => embed.isOn && !embed.holdsNode() && Math.abs(down) > Math.abs(across),

    watchSight() {
        let appear = () => {};
        const setInSight = (/** @type {boolean} */ isInSight) => {
            if (isInSight)
                appear();
            else if (embed.isInSight)
                embed.inSight = new Promise(resolve => appear = resolve);
            embed.isInSight = isInSight;
            embed.isAwake &&= isInSight;
            input.push({kind: EVENT_REDRAW});
        };
        setInSight(false);
        new IntersectionObserver(news => setInSight(news.at(-1).isIntersecting)).observe(graphics.canvas);
    },

    start() {
        const editor = new URL(location.href), anchor = document.querySelector("a");
        editor.searchParams.set("embed", "0");
        Object.assign(anchor, {href: editor.href, hidden: false});
        document.documentElement.classList.add("embedded");
        graphics.canvas.addEventListener("mousedown", event => event.preventDefault()); // It would take the focus.
        graphics.canvas.addEventListener("touchstart", event => {
            if (embed.holdsNode() || event.touches.length > 1)
                event.preventDefault();
        }, {passive: false});
        graphics.canvas.addEventListener("touchend", event => event.cancelable && event.preventDefault());
        embed.watchSight();
    },
};

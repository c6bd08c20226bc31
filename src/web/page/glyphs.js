// Draws text that the program's font lacks, in the browser's own fonts.
const glyphs = {
    pen: document.createElement("canvas").getContext("2d", {willReadFrequently: true}),

    /**
     * The program's size is that of a line, and CSS's that of an em.
     * @param {number} linePixels
     */
    setSize(linePixels) {
        const EMS_IN_A_LINE = 1.17;
        glyphs.pen.font = `${linePixels / EMS_IN_A_LINE}px system-ui, sans-serif`;
    },

    /**
     * @param {string} text
     * @param {number} linePixels
     */
    width(text, linePixels) {
        glyphs.setSize(linePixels);
        input.push({kind: EVENT_REDRAW}); // The frame that met this text goes without it.
        return glyphs.pen.measureText(text).width;
    },

    /**
     * White on nothing, as RGBA.
     * @param {string} text
     * @param {number} width
     * @param {number} linePixels
     */
    draw(text, width, linePixels) {
        const BASELINE = 0.79, pen = glyphs.pen;
        Object.assign(pen.canvas, {width, height: linePixels});
        glyphs.setSize(linePixels);
        pen.fillStyle = "white";
        pen.fillText(text, 0, Math.round(BASELINE * linePixels), width);
        return pen.getImageData(0, 0, width, linePixels).data;
    },
};

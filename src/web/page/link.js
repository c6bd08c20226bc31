// The options in the page's address, such as ?open=arm.seg&color-by=type. A shared page holds its own, which those of
// the address override.
const link = {
    address: new URLSearchParams(location.search),
    held: new URLSearchParams(document.getElementById("scene").dataset.options),
    toShare: new URLSearchParams(),

    /**
     * @param {string} name
     * @returns {?string}
     */
    option: name => link.address.get(name) ?? link.held.get(name),
};

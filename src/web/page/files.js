// The program reads and writes a file system in memory. Files that the user gives are put there, and each file that the
// program finishes there is taken out again: as a download, a shared page or a recovery copy.
const files = {
    MOST_BYTES: 500e6,
    FOLDER: "/.page", // PLATFORM_PAGE_FOLDER

    convert: (blob, stream) => new Response(blob.stream().pipeThrough(stream)).blob(),

    unpack(base64) {
        const text = atob(base64), bytes = new Uint8Array(text.length);
        for (let i = 0; i < text.length; i++)
            bytes[i] = text.charCodeAt(i);
        return files.convert(new Blob([bytes]), new DecompressionStream("gzip"));
    },

    async pack(blob) {
        const reader = new FileReader();
        reader.readAsDataURL(await files.convert(blob, new CompressionStream("gzip")));
        await new Promise((resolve, reject) => Object.assign(reader, {onload: resolve, onerror: reject}));
        const url = String(reader.result);
        return url.slice(url.indexOf(",") + 1);
    },

    // Each has a folder of its own, so that a second file of one name is not taken for a change to the first.
    async store(file) {
        if (file.size > files.MOST_BYTES)
            throw new Error(`${file.name} is past the browser's limit of 500 MB; the desktop program can open it`);
        const bytes = new Uint8Array(await file.arrayBuffer()), folder = `${files.FOLDER}/${randomName()}`;
        const path = `${folder}/${file.name.replace(/[/\0]|^\.*$/g, "_")}`;
        program.FS.mkdirTree(folder);
        program.FS.writeFile(path, bytes, {canOwn: true});
        return path;
    },

    // Takes a list of files, or the promise of one.
    async give(list, kind) {
        try {
            const paths = await Promise.all([...await list].map(files.store));
            if (paths.length > 0)
                input.push({kind, paths});
        } catch (problem) {
            showMessage(`Not opened: ${problem.message}`, true);
        }
    },

    pick(extensions, toAdd) {
        const picker = Object.assign(document.createElement("input"), {type: "file", multiple: !toAdd});
        if (!touch.coarsePointer.matches) // A phone would grey out the kinds that it does not know.
            picker.accept = extensions.match(/\.[^.]+/g).join();
        picker.onchange = () => files.give(picker.files, toAdd ? EVENT_ADD : EVENT_DROP);
        files.picker = picker; // Otherwise it could be collected while it is open.
        picker.click();
    },

    async fetch(address) {
        const url = new URL(address, location.href);
        if (location.protocol === "file:")
            throw new Error("?open= needs the page to come from a web server");
        if (url.origin !== location.origin)
            throw new Error(`?open= takes only a file on ${location.host}`);
        const response = await fetch(url, {mode: "same-origin"});
        if (!response.ok)
            throw new Error(`${url.pathname}: the server answered ${response.status}`);
        return new File([await response.blob()], decodeURIComponent(url.pathname.split("/").pop()));
    },

    // Opens what the address names, or else what a shared page holds. False if there is neither.
    openFirst() {
        const addresses = link.address.getAll("open"), held = document.getElementById("scene");
        if (addresses.length > 0)
            files.give(Promise.all(addresses.map(files.fetch)), EVENT_DROP);
        else if (held.textContent)
            files.give(files.unpack(held.textContent)
                           .then(blob => [new File([blob], decodeURIComponent(held.dataset.name))]), EVENT_DROP);
        return addresses.length > 0 || held.textContent !== "";
    },

    download(blob, name) {
        const KEEP_MS = 60000, href = URL.createObjectURL(blob);
        Object.assign(document.createElement("a"), {href, download: name}).click();
        setTimeout(() => URL.revokeObjectURL(href), KEEP_MS);
    },

    async share(blob, name) {
        const page = pristinePage.cloneNode(true), held = page.querySelector("#scene");
        held.dataset.options = String(link.toShare);
        held.textContent = await files.pack(blob);
        held.dataset.name = encodeURIComponent(name);
        files.download(new Blob(["<!DOCTYPE html>\n", page.outerHTML], {type: "text/html"}),
                       name.replace(/\.seg$/, ".html"));
    },

    finished(path) {
        if (path.startsWith("/tmp/"))
            return;
        const bytes = program.FS.readFile(path);
        if (recovery.owns(path))
            return recovery.keep(path, bytes);
        const blob = new Blob([bytes], {type: "application/octet-stream"}), name = path.split("/").pop();
        program.FS.unlink(path);
        if (path.startsWith(`${files.FOLDER}/share/`))
            files.share(blob, name).catch(problem => showMessage(`Not shared: ${problem.message}`, true));
        else
            files.download(blob, name);
    },

    // The program writes every file under a temporary name, and renames it once it is whole.
    listen() {
        const FS = program.FS, {rename, unlink} = FS;
        FS.mkdirTree(`${files.FOLDER}/share`);
        FS.mkdirTree(`${files.FOLDER}/downloads`);
        FS.chdir(`${files.FOLDER}/downloads`);
        FS.rename = (from, to) => {
            rename(from, to);
            files.finished(to);
        };
        FS.unlink = path => {
            unlink(path);
            if (recovery.owns(path))
                recovery.forget(path);
        };
        if (embed.isOn)
            return;
        addEventListener("dragover", event => event.preventDefault());
        addEventListener("drop", event => {
            event.preventDefault();
            files.give([...event.dataTransfer.files], EVENT_DROP);
        });
    },
};

// Keeps the program's recovery files in IndexedDB, a record for each slot. A page holds a Web Lock on each record that
// it has, which ends with the page however that ends. So a new page takes only what an ended one left.
const recovery = {
    STATE_FOLDER: "/state",
    database: null,
    slots: new Map(), // from a path with no extension to its {key, seg, origin}

    owns: path => /^\/state\/segmarch\/recovery-\d+\.(seg|origin)$/.test(path),

    result: request => new Promise((resolve, reject) => {
        request.onsuccess = () => resolve(request.result);
        request.onerror = () => reject(request.error);
    }),

    // The page before a reload may take a moment to let go. Plain http has no locks, and there every record is offered.
    lock: key => new Promise(resolve => {
        const PATIENCE_MS = 400;
        if (!navigator.locks)
            return resolve(true);
        const patience = new AbortController();
        setTimeout(() => patience.abort(), PATIENCE_MS);
        navigator.locks.request(`segmarch ${key}`, {signal: patience.signal}, () => new Promise(() => resolve(true)))
            .catch(problem => resolve(problem.name === "SecurityError"));
    }),

    change(apply) {
        const complain = problem => showMessage(`No recovery copy: ${problem?.message ?? "no storage"}`, true);
        if (!recovery.database)
            return complain();
        const transaction = recovery.database.transaction("slots", "readwrite");
        transaction.onabort = () => complain(transaction.error);
        apply(transaction.objectStore("slots"));
        transaction.commit();
    },

    keep(path, blob) {
        const [stem, extension] = path.split(".");
        if (!recovery.slots.has(stem)) {
            recovery.slots.set(stem, {key: randomName()});
            recovery.lock(recovery.slots.get(stem).key);
        }
        const slot = recovery.slots.get(stem);
        const completes = extension === "origin" && slot.fresh; // The origin is written again after the scene.
        Object.assign(slot, {[extension]: blob, fresh: extension === "seg"});
        if (completes)
            recovery.change(store => store.put({...slot, time: Date.now()}));
    },

    forget(path) {
        const stem = path.split(".")[0], slot = recovery.slots.get(stem);
        if (recovery.slots.delete(stem) && recovery.database)
            recovery.change(store => store.delete(slot.key));
    },

    async restore(slot, number) {
        if (!await recovery.lock(slot.key))
            return;
        const FS = program.FS, stem = `${recovery.STATE_FOLDER}/segmarch/recovery-${number + 1}`;
        for (const extension of ["origin", "seg"])
            FS.writeFile(`${stem}.${extension}`, new Uint8Array(await slot[extension].arrayBuffer()));
        FS.utime(`${stem}.seg`, slot.time, slot.time);
        const origin = (await slot.origin.text()).split("\0")[0];
        FS.mkdirTree(origin.slice(0, origin.lastIndexOf("/") + 1)); // A save will go there.
        recovery.slots.set(stem, slot);
    },

    // With no storage the editor still starts, and says so at the first edit.
    async start() {
        program.FS.mkdirTree(`${recovery.STATE_FOLDER}/segmarch`);
        try {
            const opening = indexedDB.open("segmarch", 1);
            opening.onupgradeneeded = () => opening.result.createObjectStore("slots", {keyPath: "key"});
            recovery.database = await recovery.result(opening);
            const slots = await recovery.result(recovery.database.transaction("slots").objectStore("slots").getAll());
            await Promise.all(slots.map(recovery.restore));
        } catch (problem) {
            console.warn(`No recovery: ${problem.message}`);
        }
        // viewer.c marks the title while there is unsaved work.
        addEventListener("beforeunload", event => document.title.endsWith(" * - segmarch") && event.preventDefault());
    },
};

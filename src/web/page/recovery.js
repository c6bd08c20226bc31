// Keeps the program's recovery files in IndexedDB, a record for each slot. A page holds a Web Lock on each record that
// it has, which ends with the page however that ends. So a new page takes only what an ended one left.
const recovery = {
    STATE_FOLDER: `${files.FOLDER}/state`,
    database: null,
    slots: new Map(), // from a path with no extension to its {key, seg, origin}

    owns: path => /^\/\.page\/state\/segmarch\/recovery-\d+\.(seg|origin)$/.test(path),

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

    /** @param {string} path */
    split: path => path.split(/\.(?=\w+$)/),

    // Bytes are stored at once. A Blob would need more turns than a closing page has, and private windows refuse one.
    keep(path, bytes) {
        const [stem, extension] = recovery.split(path);
        if (!recovery.slots.has(stem)) {
            recovery.slots.set(stem, {key: randomName()});
            recovery.lock(recovery.slots.get(stem).key);
        }
        const slot = recovery.slots.get(stem);
        const completes = extension === "origin" && slot.fresh; // The origin is written again after the scene.
        Object.assign(slot, {[extension]: bytes, fresh: extension === "seg"});
        if (completes)
            recovery.change(store => store.put({...slot, time: Date.now()}));
    },

    forget(path) {
        const stem = recovery.split(path)[0], slot = recovery.slots.get(stem);
        if (recovery.slots.delete(stem) && recovery.database)
            recovery.change(store => store.delete(slot.key));
    },

    async restore(slot, number) {
        if (!await recovery.lock(slot.key))
            return;
        const FS = program.FS, stem = `${recovery.STATE_FOLDER}/segmarch/recovery-${number + 1}`;
        for (const extension of ["origin", "seg"]) {
            if (slot[extension] instanceof Blob) // as the first release stored them
                slot[extension] = new Uint8Array(await slot[extension].arrayBuffer());
            FS.writeFile(`${stem}.${extension}`, slot[extension]);
        }
        FS.utime(`${stem}.seg`, slot.time, slot.time);
        const origin = new TextDecoder().decode(slot.origin).split("\0")[0];
        FS.mkdirTree(origin.slice(0, origin.lastIndexOf("/") + 1)); // A save will go there.
        recovery.slots.set(stem, slot);
    },

    catchUp() {
        const PATIENCE_SECONDS = 10;
        input.push({kind: EVENT_HIDDEN});
        threads.hurry(PATIENCE_SECONDS);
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
        // A phone tells only of hiding, and may end a hidden page without another word.
        document.addEventListener("visibilitychange", () => document.hidden && recovery.catchUp());
        addEventListener("pagehide", recovery.catchUp);
        addEventListener("beforeunload", event => {
            recovery.catchUp();
            if (document.title.endsWith(" * - segmarch")) // viewer.c marks the title while there is unsaved work.
                event.preventDefault();
        });
    },
};

// Keeps the program's recovery files in IndexedDB, a record for each slot. A page holds a Web Lock on each record that
// it has, which ends with the page however that ends. So a new page takes only what an ended one left.
//
// A slot's reference pictures are in a second database, under the same key. They are large, so they are stored only when
// they change, and a refusal of them costs no work. Older pages share the first database, so its layout stays.
const recovery = {
    STATE_FOLDER: `${files.FOLDER}/state`,
    database: null,
    pictureDatabase: null,
    storedPictures: new Map(), // from a key to the paths that its record holds, joined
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

    open(name) {
        const opening = indexedDB.open(name, 1);
        opening.onupgradeneeded = () => opening.result.createObjectStore("slots", {keyPath: "key"});
        return recovery.result(opening);
    },

    records: database => database.transaction("slots").objectStore("slots"),

    change(database, apply) {
        const lost = database === recovery.database ? "No recovery copy" : "No recovery copy of the reference pictures";
        const complain = problem => showMessage(`${lost}: ${problem?.message ?? "no storage"}`, true);
        if (!database)
            return complain();
        const transaction = database.transaction("slots", "readwrite");
        transaction.onabort = () => complain(transaction.error);
        apply(transaction.objectStore("slots"));
        transaction.commit();
    },

    // The scene's path, its numbers and name, and the path of each view's picture.
    fieldsOf: slot => new TextDecoder().decode(slot.origin).split("\0"),

    /** @param {string} path */
    makeFolderFor: path => program.FS.mkdirTree(path.slice(0, path.lastIndexOf("/") + 1)),

    keepPictures(key, paths) {
        if (paths.join("\0") === (recovery.storedPictures.get(key) ?? ""))
            return;
        recovery.storedPictures.set(key, paths.join("\0"));
        const pictures = paths.map(path => ({path, bytes: program.FS.readFile(path)}));
        recovery.change(recovery.pictureDatabase,
                        store => paths.length > 0 ? store.put({key, pictures}) : store.delete(key));
    },

    async restorePictures(key) {
        const {pictures} = await recovery.result(recovery.records(recovery.pictureDatabase).get(key)) ?? {pictures: []};
        for (const {path, bytes} of pictures) {
            recovery.makeFolderFor(path);
            program.FS.writeFile(path, bytes, {canOwn: true});
        }
        recovery.storedPictures.set(key, pictures.map(({path}) => path).join("\0"));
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
        if (!completes)
            return;
        recovery.change(recovery.database, store => store.put({...slot, time: Date.now()}));
        recovery.keepPictures(slot.key, recovery.fieldsOf(slot).slice(2).filter(Boolean));
    },

    forget(path) {
        const stem = recovery.split(path)[0], slot = recovery.slots.get(stem);
        if (!recovery.slots.delete(stem) || !recovery.database)
            return;
        recovery.change(recovery.database, store => store.delete(slot.key));
        recovery.keepPictures(slot.key, []);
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
        recovery.makeFolderFor(recovery.fieldsOf(slot)[0]); // A save will go there.
        recovery.slots.set(stem, slot);
        await recovery.restorePictures(slot.key).catch(problem => console.warn(`No pictures: ${problem.message}`));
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
            recovery.database = await recovery.open("segmarch");
            recovery.pictureDatabase = await recovery.open("segmarch pictures").catch(() => null);
            const slots = await recovery.result(recovery.records(recovery.database).getAll());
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

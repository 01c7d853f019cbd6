// Python's files: the bundles that the export wrote, and the player's own, kept in IndexedDB.

const SHIPPED = 1000; // The time, in milliseconds, that marks a file as the export's own.

// A bundle is a line of JSON with each file's path and size, then the files, all in Zstandard.
export function unpack(pyodide, packed, folder) {
  const { FS } = pyodide;
  const whole = pyodide.pyimport("_zstd").ZstdDecompressor().decompress(pyodide.toPy(packed));
  const bytes = whole.toJs();
  whole.destroy();
  let at = bytes.indexOf(10) + 1;
  for (const [name, size] of JSON.parse(new TextDecoder().decode(bytes.subarray(0, at)))) {
    const path = `${folder}/${name}`;
    const data = bytes.subarray(at, (at += size));
    if (FS.analyzePath(path).exists) continue; // The game has rewritten it.
    FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    FS.writeFile(path, data, { canOwn: true });
    FS.utime(path, SHIPPED, SHIPPED);
  }
}

// Fills a folder with what was written there before, and keeps whatever is written from now on.
export async function keep(pyodide, folder, onError) {
  const { FS } = pyodide;
  const { IDBFS } = FS.filesystems;
  const { getLocalSet, syncfs } = IDBFS;
  IDBFS.getLocalSet = (mount, done) =>
    getLocalSet(mount, (error, found) => {
      for (const [path, { timestamp }] of Object.entries(found?.entries ?? {})) {
        if (timestamp.getTime() === SHIPPED) delete found.entries[path];
      }
      done(error, found);
    });
  // Storing makes the database match the folder, so after a failed read it would wipe the saves.
  let wasRead = false;
  IDBFS.syncfs = (mount, isRead, done) => {
    if (!isRead && !wasRead) return done();
    syncfs(mount, isRead, (error) => {
      if (error) onError(error);
      else wasRead = true;
      done();
    });
  };
  FS.mkdirTree(folder);
  FS.mount(IDBFS, { autoPersist: true }, folder);
  await new Promise((done) => FS.syncfs(true, done));
}

// Two tabs would each store their own copy of the folder, over the other's saves.
export function takeTurn(folder, onWait) {
  return new Promise((go) => {
    const timer = setTimeout(onWait, 1000);
    const begin = () => go(clearTimeout(timer));
    if (!navigator.locks) return begin();
    navigator.locks.request(folder, () => new Promise(() => begin())).catch(begin);
  });
}

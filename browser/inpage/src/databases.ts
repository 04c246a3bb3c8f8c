// IndexedDB, in the shape that Playwright's state files give it.

import { decode, encode, inTurn, isPlain, type Spent } from "./values";

interface Keyed {
  name: string;
  keyPath?: string;
  keyPathArray?: string[];
}

interface StoredRecord {
  key?: unknown;
  keyEncoded?: unknown;
  value?: unknown;
  valueEncoded?: unknown;
}

interface Store extends Keyed {
  autoIncrement: boolean;
  records: StoredRecord[];
  indexes: (Keyed & { multiEntry: boolean; unique: boolean })[];
}

export interface Database {
  name: string;
  version: number;
  stores: Store[];
}

function resultOf<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
    request.addEventListener("blocked", () => reject(new Error("a page has the database open at another version")));
  });
}

function keyed({ name, keyPath }: IDBObjectStore | IDBIndex): Keyed {
  return Array.isArray(keyPath) ? { name, keyPathArray: keyPath } : { name, keyPath: keyPath ?? undefined };
}

async function exportStore(database: IDBDatabase, name: string, spent: Spent, leftOut: string[]): Promise<Store> {
  const store = database.transaction(name).objectStore(name);
  const indexes = [...store.indexNames]
    .map((index) => store.index(index))
    .map((index) => ({ ...keyed(index), multiEntry: index.multiEntry, unique: index.unique }));
  const [keys, values] = await Promise.all([resultOf(store.getAllKeys()), resultOf(store.getAll())]);
  const field = async (label: string, value: unknown) =>
    isPlain(value) ? { [label]: value } : { [`${label}Encoded`]: await encode(value, spent) };
  const records: StoredRecord[] = [];
  const reasons = new Set<string>();
  for (const [i, value] of values.entries()) {
    try {
      records.push({ ...(store.keyPath === null && (await field("key", keys[i]))), ...(await field("value", value)) });
    } catch (error) {
      reasons.add((error as Error).message);
    }
  }
  if (reasons.size) {
    const place = `database ${JSON.stringify(database.name)}, store ${JSON.stringify(name)}`;
    const count = `${values.length - records.length} of ${values.length} records`;
    leftOut.push(`${origin}, ${place}: left out ${count} for holding ${[...reasons].join(" or ")}`);
  }
  return { ...keyed(store), autoIncrement: store.autoIncrement, records, indexes };
}

/** A record that cannot be kept whole is left out, and leftOut is told. */
export async function exportDatabases(leftOut: string[]): Promise<Database[]> {
  const spent = { bytes: 0 };
  const exported: Database[] = [];
  for (const { name = "" } of await indexedDB.databases()) {
    const database = await resultOf(indexedDB.open(name));
    try {
      const stores = await inTurn(database.objectStoreNames, (store) => exportStore(database, store, spent, leftOut));
      exported.push({ name, version: database.version, stores });
    } finally {
      database.close();
    }
  }
  return exported;
}

function createStores(database: IDBDatabase, stores: Store[]): void {
  for (const { name, autoIncrement, keyPath, keyPathArray, indexes } of stores) {
    if (database.objectStoreNames.contains(name)) continue;
    const store = database.createObjectStore(name, { autoIncrement, keyPath: keyPathArray ?? keyPath });
    for (const index of indexes) store.createIndex(index.name, index.keyPathArray ?? index.keyPath ?? "", index);
  }
}

export async function importDatabase({ name, version, stores }: Database): Promise<void> {
  const opening = indexedDB.open(name, version);
  opening.onupgradeneeded = () => createStores(opening.result, stores);
  const database = await resultOf(opening);
  try {
    for (const { name, records } of stores) {
      // A transaction would end while a key is being imported.
      const decoded = await inTurn(records, async (record) => ({
        key: "keyEncoded" in record ? await decode(record.keyEncoded) : record.key,
        value: "valueEncoded" in record ? await decode(record.valueEncoded) : record.value,
      }));
      const writing = database.transaction(name, "readwrite");
      for (const { key, value } of decoded) writing.objectStore(name).put(value, key as IDBValidKey | undefined);
      await new Promise((resolve, reject) => {
        writing.oncomplete = resolve;
        writing.onabort = () => reject(writing.error);
      });
    }
  } finally {
    database.close();
  }
}

// IndexedDB, in the shape that Playwright's state files give it.

import { decode, encode, isPlain } from "./values";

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

async function exportStore(database: IDBDatabase, name: string): Promise<Store> {
  const store = database.transaction(name).objectStore(name);
  const indexes = [...store.indexNames]
    .map((index) => store.index(index))
    .map((index) => ({ ...keyed(index), multiEntry: index.multiEntry, unique: index.unique }));
  const [keys, values] = await Promise.all([resultOf(store.getAllKeys()), resultOf(store.getAll())]);
  const field = (label: string, value: unknown) =>
    isPlain(value) ? { [label]: value } : { [`${label}Encoded`]: encode(value) };
  const records = values.map((value, i) => ({
    ...(store.keyPath === null && field("key", keys[i])),
    ...field("value", value),
  }));
  return { ...keyed(store), autoIncrement: store.autoIncrement, records, indexes };
}

export async function exportDatabases(): Promise<Database[]> {
  const exported: Database[] = [];
  for (const { name = "" } of await indexedDB.databases()) {
    const database = await resultOf(indexedDB.open(name));
    try {
      const stores = await Promise.all([...database.objectStoreNames].map((store) => exportStore(database, store)));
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
      const writing = database.transaction(name, "readwrite");
      for (const record of records) {
        const key = "keyEncoded" in record ? decode(record.keyEncoded) : record.key;
        const value = "valueEncoded" in record ? decode(record.valueEncoded) : record.value;
        writing.objectStore(name).put(value, key as IDBValidKey | undefined);
      }
      await new Promise((resolve, reject) => {
        writing.oncomplete = resolve;
        writing.onabort = () => reject(writing.error);
      });
    }
  } finally {
    database.close();
  }
}

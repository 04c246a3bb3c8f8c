// Values that JSON cannot hold, tagged as Playwright's state files tag them. Blobs and keys have tags of our own.

const typedArrays = {
  i8: Int8Array,
  ui8: Uint8Array,
  ui8c: Uint8ClampedArray,
  i16: Int16Array,
  ui16: Uint16Array,
  i32: Int32Array,
  ui32: Uint32Array,
  f32: Float32Array,
  f64: Float64Array,
  bi64: BigInt64Array,
  bui64: BigUint64Array,
};

const constants: Record<string, unknown> = {
  undefined: undefined,
  null: null,
  NaN: Number.NaN,
  Infinity: Number.POSITIVE_INFINITY,
  "-Infinity": Number.NEGATIVE_INFINITY,
  "-0": -0,
};

interface Tagged {
  v?: string;
  d?: string;
  bi?: string;
  r?: { p: string; f: string };
  ta?: { b: string; k: keyof typeof typedArrays };
  ab?: { b: string };
  e?: { n: string; m: string; s?: string };
  blob?: { b: string; type: string; name?: string; lastModified?: number };
  cryptoKey?: { jwk: JsonWebKey; algorithm: KeyAlgorithm; usages: KeyUsage[] };
  a?: unknown[];
  o?: { k: string; v: unknown }[];
  m?: { k: unknown; v: unknown }[];
  s?: unknown[];
  id?: number;
  ref?: number;
}

export function isPlain(value: unknown, parents: unknown[] = []): boolean {
  if (typeof value !== "object") return /string|boolean/.test(typeof value) || Number.isFinite(value);
  if (value === null) return parents.length > 0;
  if (parents.includes(value) || !(Array.isArray(value) || Object.getPrototypeOf(value) === Object.prototype))
    return false;
  return Object.values(value).every((item) => isPlain(item, [...parents, value]));
}

const toBase64 = (bytes: Uint8Array) => btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
const fromBase64 = (text: string) => Uint8Array.from(atob(text), (character) => character.charCodeAt(0)).buffer;

/** One at a time, since a ref must come after what it refers to. */
export async function inTurn<T, U>(items: Iterable<T>, convert: (item: T) => Promise<U>): Promise<U[]> {
  const converted: U[] = [];
  for (const item of items) converted.push(await convert(item));
  return converted;
}

/** Some sites keep whole films, and a login is saved and loaded in one message. */
const mostBlobMiB = 16;

/** How many bytes of blobs an origin has had encoded. */
export interface Spent {
  bytes: number;
}

async function encodeBlob(blob: Blob, spent: Spent): Promise<Tagged> {
  if (spent.bytes + blob.size > mostBlobMiB * 2 ** 20) throw new Error(`a blob past the site's ${mostBlobMiB} MiB`);
  spent.bytes += blob.size;
  const bytes = await blob.arrayBuffer().catch(() => Promise.reject(new Error("a blob that cannot be read")));
  const { type, name, lastModified } = blob as File;
  return { blob: { b: toBase64(new Uint8Array(bytes)), type, name, lastModified } };
}

async function encodeKey(key: CryptoKey): Promise<Tagged> {
  if (!key.extractable) throw new Error("a key that is not extractable");
  return {
    cryptoKey: { jwk: await crypto.subtle.exportKey("jwk", key), algorithm: key.algorithm, usages: key.usages },
  };
}

/** Throws the name of what cannot be kept. */
export async function encode(value: unknown, spent: Spent, seen = new Map<unknown, number>()): Promise<unknown> {
  const constant = Object.keys(constants).find((name) => Object.is(constants[name], value));
  if (constant) return { v: constant };
  if (typeof value === "bigint") return { bi: String(value) };
  if (typeof value !== "object") return value;
  if (value instanceof Date) return { d: value.toJSON() };
  if (value instanceof RegExp) return { r: { p: value.source, f: value.flags } };
  if (value instanceof Error) return { e: { n: value.name, m: value.message, s: value.stack } };
  if (value instanceof Blob) return encodeBlob(value, spent);
  if (value instanceof ArrayBuffer) return { ab: { b: toBase64(new Uint8Array(value)) } };
  const kind = Object.entries(typedArrays).find(([, type]) => value instanceof type)?.[0];
  if (kind && ArrayBuffer.isView(value))
    return { ta: { b: toBase64(new Uint8Array(value.buffer, value.byteOffset, value.byteLength)), k: kind } };
  if (seen.has(value)) return { ref: seen.get(value) };
  const type = Object.getPrototypeOf(value).constructor.name; // A page without HTTPS has no global CryptoKey.
  if (type === "CryptoKey") return encodeKey(value as CryptoKey);
  const id = seen.size + 1;
  seen.set(value, id);
  const inner = (item: unknown) => encode(item, spent, seen);
  const entry = async ([k, v]: unknown[]) => ({ k: await inner(k), v: await inner(v) });
  if (value instanceof Map) return { m: await inTurn(value, entry), id };
  if (value instanceof Set) return { s: await inTurn(value, inner), id };
  if (Array.isArray(value)) return { a: await inTurn(value, inner), id };
  if (type !== "Object") throw new Error(`a value of the type ${type}`);
  return { o: await inTurn(Object.entries(value as object), entry), id };
}

export async function decode(encoded: unknown, seen = new Map<number, unknown>()): Promise<unknown> {
  if (typeof encoded !== "object" || encoded === null) return encoded;
  // Newer files spell a container as a list: its tag, then its items or its keys and values.
  if (Array.isArray(encoded)) return decodeContainer(encoded[0], encoded.slice(1), seen.size + 1, seen);
  const { v, d, bi, r, ta, ab, e, blob, cryptoKey, a, o, m, s, id = 0, ref } = encoded as Tagged;
  if (v !== undefined) return constants[v];
  if (d !== undefined) return new Date(d ?? Number.NaN);
  if (bi) return BigInt(bi);
  if (r) return new RegExp(r.p, r.f);
  if (ta) return new typedArrays[ta.k](fromBase64(ta.b));
  if (ab) return fromBase64(ab.b);
  if (e) return Object.assign(new Error(e.m), { name: e.n, stack: e.s });
  if (blob?.name !== undefined) return new File([fromBase64(blob.b)], blob.name, blob);
  if (blob) return new Blob([fromBase64(blob.b)], blob);
  if (cryptoKey) return crypto.subtle.importKey("jwk", cryptoKey.jwk, cryptoKey.algorithm, true, cryptoKey.usages);
  if (ref) return seen.get(ref);
  const items = a ?? s ?? (o ?? m ?? []).flatMap((entry) => [entry.k, entry.v]);
  return decodeContainer(a ? "a" : s ? "s" : m ? "m" : "o", items, id, seen);
}

async function decodeContainer(tag: string, items: unknown[], id: number, seen: Map<number, unknown>) {
  const container = { a: [], s: new Set(), m: new Map() }[tag] ?? {};
  seen.set(id, container);
  const values = await inTurn(items, (item) => decode(item, seen));
  values.forEach((value, i) => {
    if (Array.isArray(container)) container.push(value);
    else if (container instanceof Set) container.add(value);
    else if (i % 2 && container instanceof Map) container.set(values[i - 1], value);
    else if (i % 2) Reflect.set(container, String(values[i - 1]), value);
  });
  return container;
}

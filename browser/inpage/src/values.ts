// Values that JSON cannot hold, tagged as Playwright's state files tag them.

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

export function encode(value: unknown, seen = new Map<unknown, number>()): unknown {
  const constant = Object.keys(constants).find((name) => Object.is(constants[name], value));
  if (constant) return { v: constant };
  if (typeof value === "bigint") return { bi: String(value) };
  if (typeof value !== "object") return value;
  if (value instanceof Date) return { d: value.toJSON() };
  if (value instanceof RegExp) return { r: { p: value.source, f: value.flags } };
  if (value instanceof ArrayBuffer) return { ab: { b: toBase64(new Uint8Array(value)) } };
  if (ArrayBuffer.isView(value)) {
    const kind = Object.entries(typedArrays).find(([, type]) => value instanceof type)?.[0] ?? "ui8";
    return { ta: { b: toBase64(new Uint8Array(value.buffer, value.byteOffset, value.byteLength)), k: kind } };
  }
  if (seen.has(value)) return { ref: seen.get(value) };
  const id = seen.size + 1;
  seen.set(value, id);
  if (value instanceof Map) return { m: [...value].map(([k, v]) => ({ k: encode(k, seen), v: encode(v, seen) })), id };
  if (value instanceof Set) return { s: [...value].map((item) => encode(item, seen)), id };
  if (Array.isArray(value)) return { a: value.map((item) => encode(item, seen)), id };
  return { o: Object.entries(value as object).map(([k, v]) => ({ k, v: encode(v, seen) })), id };
}

export function decode(encoded: unknown, seen = new Map<number, unknown>()): unknown {
  if (typeof encoded !== "object" || encoded === null) return encoded;
  // Newer files spell a container as a list: its tag, then its items or its keys and values.
  if (Array.isArray(encoded)) return decodeContainer(encoded[0], encoded.slice(1), seen.size + 1, seen);
  const { v, d, bi, r, ta, ab, a, o, m, s, id = 0, ref } = encoded as Tagged;
  if (v !== undefined) return constants[v];
  if (d !== undefined) return new Date(d ?? Number.NaN);
  if (bi) return BigInt(bi);
  if (r) return new RegExp(r.p, r.f);
  if (ta) return new typedArrays[ta.k](fromBase64(ta.b));
  if (ab) return fromBase64(ab.b);
  if (ref) return seen.get(ref);
  const items = a ?? s ?? (o ?? m ?? []).flatMap((entry) => [entry.k, entry.v]);
  return decodeContainer(a ? "a" : s ? "s" : m ? "m" : "o", items, id, seen);
}

function decodeContainer(tag: string, items: unknown[], id: number, seen: Map<number, unknown>): unknown {
  const container = { a: [], s: new Set(), m: new Map() }[tag] ?? {};
  seen.set(id, container);
  const values = items.map((item) => decode(item, seen));
  values.forEach((value, i) => {
    if (Array.isArray(container)) container.push(value);
    else if (container instanceof Set) container.add(value);
    else if (i % 2 && container instanceof Map) container.set(values[i - 1], value);
    else if (i % 2) Reflect.set(container, String(values[i - 1]), value);
  });
  return container;
}

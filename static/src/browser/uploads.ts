import { exchange } from "../server";

/** The server takes a request of at most twice this. */
const pieceSize = 8 << 20;

/** Copies files to the machine of Reel's browser. It gives their paths there, or the path of their folder. */
export async function sendFiles(files: File[]): Promise<string[]> {
  const batch = crypto.randomUUID().slice(0, 8);
  const paths = new Set<string>();
  for (const file of files) {
    const name = file.webkitRelativePath || file.name;
    let path = "";
    for (let offset = 0; !path || offset < file.size; offset += pieceSize) {
      const query = new URLSearchParams({ path: `${batch}/${name}`, offset: String(offset) });
      path = await (await exchange("PUT", `upload?${query}`, file.slice(offset, offset + pieceSize))).json();
    }
    paths.add(path.slice(0, -name.length) + name.split("/")[0]);
  }
  return [...paths];
}

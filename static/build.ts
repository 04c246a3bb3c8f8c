// Builds the committed bundles: `npm run build` for all of them, `npm run build -- NAME` for one.
import { copyFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { build, type Metafile } from "esbuild";
import { aliasOf, members } from "../browser/inpage/src/members.ts";

const bundles: Record<string, () => Promise<unknown>> = {
  inpage: () =>
    build({
      entryPoints: ["../browser/inpage/src/main.ts"],
      outfile: "../browser/inpage/dist/inpage.js",
      bundle: true,
      minify: true,
      format: "iife",
      globalName: "reel",
      target: "chrome120",
      mangleProps: new RegExp(`^(${members.join("|")})$`),
      mangleCache: Object.fromEntries(members.map((member) => [member, aliasOf(member)])),
    }),
  axe: async () => {
    const folder = "node_modules/axe-core";
    copyFileSync(`${folder}/axe.min.js`, "../browser/inpage/dist/axe.js");
    const others = readFileSync(`${folder}/LICENSE-3RD-PARTY.txt`, "utf8");
    writeFileSync("../browser/inpage/dist/axe.LICENSE.txt", `${notice(folder)}\n${others}`);
  },
  workbench: async () => {
    const { metafile } = await build({
      entryPoints: [
        { in: "src/main.ts", out: "workbench" },
        { in: "src/styles/main.css", out: "workbench" },
      ],
      outdir: "dist",
      bundle: true,
      minify: true,
      format: "esm",
      target: ["chrome123", "firefox121", "safari17.5"],
      legalComments: "none",
      metafile: true,
    });
    writeFileSync("dist/NOTICES.txt", notices(metafile));
  },
};

/** Minifying drops the licence texts, so they are gathered from the packages that a bundle really holds. */
function notices(metafile: Metafile): string {
  const folders = Object.keys(metafile.inputs).flatMap(
    (path) => path.match(/^node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? [],
  );
  return [...new Set(folders)].sort().map(notice).join("\n\n");
}

function notice(folder: string): string {
  const { name, version } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
  const licence = readdirSync(folder).find((file) => /^licen[cs]e/i.test(file));
  if (!licence) throw new Error(`${name} has no licence file`);
  return `== ${name} ${version} ==\n\n${readFileSync(`${folder}/${licence}`, "utf8").trim()}\n`;
}

const wanted = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(bundles);
for (const name of wanted) {
  const bundle = bundles[name];
  if (!bundle) throw new Error(`No bundle is named "${name}". Choose from: ${Object.keys(bundles).join(", ")}`);
  await bundle();
}

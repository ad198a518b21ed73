// Run a web page's script under Node, and print each text that it shows.
//
//     node page.mjs SCRIPT.mjs
//
// `fetch` reads the current folder, and the document is a single element.
import fs from "node:fs";
import { pathToFileURL } from "node:url";

globalThis.fetch = async (name) => new Response(fs.readFileSync(name));
globalThis.document = {
  querySelector: () => ({
    set textContent(text) {
      console.log(text);
    },
  }),
};
await import(pathToFileURL(process.argv[2]));

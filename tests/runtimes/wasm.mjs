// Run a script on MicroPython's 32-bit WebAssembly build.
//
//     node wasm.mjs MICROPYTHON.mjs CHECKOUT SCRIPT
//
// The script sees copies of the package, of the files beside it and of the current folder's.
// The build collects garbage only between calls from JavaScript. So a script that answers lines
// defines `answer(line)`, and this program feeds it standard input.
import fs from "node:fs";
import path from "node:path";
import readline from "node:readline";

process.on("uncaughtException", (error) => {
  fs.writeSync(2, error.message + "\n");
  process.exit(1);
});

const [module, checkout, script] = process.argv.slice(2);
const { loadMicroPython } = await import(module);
const python = await loadMicroPython({ stdout: (line) => fs.writeSync(1, line + "\n") });

function copy(from, to, wanted) {
  python.FS.mkdirTree(to);
  for (const entry of fs.readdirSync(from, { withFileTypes: true })) {
    const [source, target] = [path.join(from, entry.name), to + "/" + entry.name];
    if (entry.isFile()) python.FS.writeFile(target, fs.readFileSync(source));
    else if (entry.isDirectory() && wanted(entry.name)) copy(source, target, wanted);
  }
}

copy(path.join(checkout, "tinyml"), "/lib/tinyml", (name) => name !== "__pycache__");
copy(path.dirname(script), "/lib", () => false);
copy(".", "/work", () => false);
python.FS.chdir("/work");
python.runPython("__name__ = 'script'\n" + fs.readFileSync(script, "utf8"));
const answer = python.globals.get("answer");
if (answer) {
  for await (const line of readline.createInterface({ input: process.stdin })) {
    fs.writeSync(1, answer(line) + "\n");
  }
}

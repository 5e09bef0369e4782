// Runs the `main` of a module that imports nothing. A panic in it is a trap, which throws.
import { readFile } from "node:fs/promises";

const { instance } = await WebAssembly.instantiate(await readFile(process.argv[2]));
process.exitCode = instance.exports.main(0, 0);
console.log(process.exitCode ? `scene ${process.exitCode} has another hash` : "WebAssembly gives the native hashes");

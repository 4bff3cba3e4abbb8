// node apps/js/build.js BUILD DIST
// Gathers the JavaScript package in BUILD/apps/js/package/, from the WebAssembly that is built
// there, and packs it as DIST/marionette-<version>.tgz.
import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, posix, relative, resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import * as esbuild from 'esbuild';
import ts from 'typescript';
import { optionTypes } from './option-types.js';
import { binaryModule, playerModules } from './players.js';

const [build, dist] = process.argv.slice(2).map((path) => resolve(path));
const here = fileURLToPath(new URL('.', import.meta.url));
const root = join(here, '../..');
const built = join(build, 'apps/js');
const folder = join(built, 'package');

/** @type {esbuild.Plugin} */
const generatedModules = {
  name: 'generated modules',
  setup({ onResolve }) {
    onResolve({ filter: /^\.\/module\.js$/ }, () => ({ path: join(built, 'marionette.cjs') }));
    onResolve({ filter: /^\.\/embedded\.js$/ }, ({ path }) => ({ path, external: true }));
  },
};

/**
 * @param {string} name of a file in src/
 * @param {esbuild.BuildOptions} options
 */
async function bundle(name, options) {
  const { outputFiles } = await esbuild.build({
    absWorkingDir: here, entryPoints: [`src/${name}`], bundle: true, format: 'esm', target: 'es2022',
    plugins: [generatedModules], ...options, write: false,
  });
  return outputFiles[0].text;
}

/** The types of the options, and the version, as the library itself tells them. @param {Buffer<ArrayBuffer>} wasm */
async function askLibrary(wasm) {
  const path = join(built, 'engine.mjs');
  writeFileSync(path, await bundle('engine.js', {}));
  /** @type {import('./src/engine.js')} */
  const { Engine, optionsOf } = await import(pathToFileURL(path).href);
  const engine = await Engine.create(await WebAssembly.compile(wasm));
  const tables = engine.tables();
  const types = optionTypes({
    LoadOptions: { options: optionsOf(tables, 'inspect'), output: 'file' },
    ClipOptions: { options: optionsOf(tables, 'file').filter(({ perClip }) => perClip), output: '' },
    RigOptions: { options: engine.beginRigging(), output: 'file' },
    RetargetOptions: { options: optionsOf(tables, 'file'), output: 'file' },
    BakeOptions: { options: optionsOf(tables, 'bake'), output: 'bake' },
    PackageOptions: { options: optionsOf(tables, 'package'), output: 'package' },
  });
  return { version: tables.version, types };
}

/** The types of /three, from the players' JSDoc, by their paths in the package. */
function playerTypes() {
  /** @type {Record<string, string>} */
  const types = {};
  const keep = (/** @type {string} */ path, /** @type {string} */ text) => { types[join('types', relative(root, path))] = text; };
  const program = ts.createProgram([join(here, 'src/three.js')], {
    allowJs: true, declaration: true, emitDeclarationOnly: true, strict: true, types: [],
    target: ts.ScriptTarget.ES2022, module: ts.ModuleKind.NodeNext,
  });
  const { diagnostics } = program.emit(undefined, keep);
  if (diagnostics.length) throw new Error(ts.formatDiagnostics(diagnostics, ts.createCompilerHost({})));
  for (const { fileName, text, isDeclarationFile } of program.getSourceFiles()) {
    if (isDeclarationFile && fileName.startsWith(join(root, 'players'))) keep(fileName, text);
  }
  return types;
}

const wasm = readFileSync(join(built, 'marionette.wasm'));
const { version, types } = await askLibrary(wasm);
const manifest = JSON.parse(readFileSync(join(here, 'package.json'), 'utf8'));
const workerSource = await bundle('worker.js', { format: 'iife', globalName: 'worker', minify: true });
const files = {
  'package.json': `${JSON.stringify({ name: manifest.name, version, ...manifest }, null, 2)}\n`,
  'node.js': await bundle('node.js', { platform: 'node' }),
  'browser.js': await bundle('browser.js', {}),
  'command.js': await bundle('command.js', { platform: 'node', minifyWhitespace: true }),
  'embedded.js': `/*! Marionette ${version}. LICENSE and NOTICES.txt in its package give the terms of all that is compiled in. */\n`
    + `export const workerSource = ${JSON.stringify(workerSource)};\nexport const wasm = '${wasm.toString('base64')}';\n`,
  'three.js': await bundle('three.js', { external: ['three'], plugins: [playerModules()] }),
  'binary.js': binaryModule(build),
  ...playerTypes(),
  'index.d.ts': readFileSync(join(here, 'src/index.d.ts')),
  'options.d.ts': types,
  // Its links now start from the top of the package.
  'README.md': readFileSync(join(root, 'docs/reference/javascript.md'), 'utf8')
    .replace(/(?<=\]\()[\w./-]+(?=[#)])/g, (path) => posix.join('manual/docs/reference', path)),
  LICENSE: readFileSync(join(root, 'LICENSE')),
  'NOTICES.txt': readFileSync(join(build, 'NOTICES.txt')),
};

rmSync(folder, { recursive: true, force: true });
for (const [name, content] of Object.entries(files)) {
  mkdirSync(dirname(join(folder, name)), { recursive: true });
  writeFileSync(join(folder, name), content, { mode: name === manifest.bin.marionette ? 0o755 : 0o644 });
}
execFileSync('cmake', [`-DFOLDER=${join(folder, 'manual')}`, '-P', join(root, 'cmake/manual.cmake')]);
execFileSync('npm', ['pack', '--silent', '--pack-destination', built], { cwd: folder, stdio: ['ignore', 'ignore', 'inherit'] });
mkdirSync(dist, { recursive: true });
copyFileSync(join(built, `${manifest.name}-${version}.tgz`), join(dist, `marionette-${version}.tgz`));

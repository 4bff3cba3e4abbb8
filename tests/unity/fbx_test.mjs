// The package's importer script, under Mono and a stand-in for the editor, on FBX files of the sample.
import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { exportBoth, isInstalled, writeInputs } from '../export/engine_files.mjs';
import { skip } from '../harness/harness.mjs';

if (!isInstalled('mcs') || !isInstalled('mono')) skip('needs mcs and mono');
writeInputs();
exportBoth('--target', 'unity', '-o', 'girl');
exportBoth('--speed', '0.5', '-o', 'slower.fbx');

const [unity, tests] = ['players/unity', 'tests/unity'].map((folder) => `${process.env.MARIONETTE_SOURCE}/${folder}`);
const core = readdirSync(`${unity}/Core`).filter((name) => name.endsWith('.cs')).map((name) => `${unity}/Core/${name}`);
const sources = [...core, `${unity}/Editor/FbxPostprocessor.cs`, `${tests}/EditorStandIn.cs`, `${tests}/FbxChecks.cs`];
execFileSync('mcs', ['-warn:4', '-warnaserror', '-out:FbxChecks.exe', ...sources], { stdio: 'inherit' });
execFileSync('mono', ['FbxChecks.exe'], { stdio: 'inherit' });

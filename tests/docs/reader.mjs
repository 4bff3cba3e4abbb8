// Follows a guide as its reader would: saves the files that it shows, and types its commands.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { copyFileSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { blocksOf } from './markdown.mjs';
import { writeStandIns } from './stand_ins.mjs';

const standIns = (await writeStandIns()).map((name) => resolve(name));

/** These mean different things to cmd, PowerShell and zsh, or continue a line in only one of them. */
const NOT_PORTABLE = /[\\'"#$*{}<>|&;^%`]/;

function type(line, folder, env) {
  if (/^(npx )?marionette /.test(line)) assert.doesNotMatch(line, NOT_PORTABLE, 'this would not work in every terminal');
  const { status, stdout, stderr } = spawnSync('bash', ['-c', line], { cwd: folder, env: { ...process.env, ...env }, encoding: 'utf8' });
  assert.equal(status, 0, `${line}\n${stdout}${stderr}`);
  const [, output] = line.match(/ -o (\S+)/) ?? [];
  assert.ok(!output || existsSync(join(folder, output)), `${line} did not write ${output}`);
  return stdout;
}

/**
 * Follows `page` in a new folder that holds only the reader's files and `bring`. A block that is
 * not `sh` must follow a sentence that ends with the name of its file. `adapt` may change a command,
 * or return null to leave it out, and `saved` hears of each file. Returns the folder, and all that the
 * commands printed.
 */
export async function follow(page, { bring = [], env = {}, adapt = (line) => line, saved = () => {} }) {
  const folder = resolve('readers', basename(page, '.md'));
  mkdirSync(folder, { recursive: true });
  for (const path of [...standIns, ...bring]) copyFileSync(path, join(folder, basename(path)));

  let printed = '';
  for (const { kind, code, lead } of blocksOf(page)) {
    if (kind === 'sh') {
      for (const line of code.trim().split('\n')) {
        const adapted = await adapt(line, folder);
        if (adapted) printed += type(adapted, folder, env);
      }
    } else {
      const [, name] = lead.match(new RegExp(`\`(\\S+\\.${kind})\`:$`)) ?? assert.fail(`${page} does not say where to save this:\n${code}`);
      writeFileSync(join(folder, name), code);
      await saved(folder);
    }
  }
  return { folder, printed };
}

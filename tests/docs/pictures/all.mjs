// What scripts/pictures runs, in a scratch folder. A maker is given the path of its picture.
import { join } from 'node:path';
import { writeStandIns } from '../stand_ins.mjs';
import { drawBakeModes } from './bake_modes.mjs';
import { RENDERS } from './renders.mjs';
import { SCREENSHOTS } from './screenshots.mjs';

const wanted = process.env.MARIONETTE_PICTURES.split(' ');
const makers = Object.entries({ ...RENDERS, 'bake-modes': drawBakeModes, ...SCREENSHOTS }).filter(([name]) => wanted.some((start) => name.startsWith(start)));
if (makers.length === 0) throw new Error(`No picture's name starts with ${wanted.join(' or ')}.`);

await writeStandIns();
for (const [name, make] of makers) {
  console.log(name);
  await make(join(process.env.MARIONETTE_SOURCE, 'docs/images', `${name}.webp`));
}

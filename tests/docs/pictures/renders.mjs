// The pictures that the command and the runtime draw.
import { marionette, tool } from '../../harness/harness.mjs';

const run = (line) => marionette(...line.split(' '));

/** Runs the commands, and then draws with the options of the last line. */
const drawn = (...lines) => (path) => {
  lines.slice(0, -1).forEach(run);
  marionette('render', ...lines.at(-1).split(' '), '-o', path);
};

const FILM = '--samples 9 --quality 60 --fps 15';
const WINDY = 'walk.bvh --wind 0,0,-3 --gusts 0';

export const RENDERS = {
  demo: drawn('bake avatar.vrm walk.bvh wave.vrma -o demo',
    'demo --count 14 --clip walk --hero wave --vary hair --size 600x300 --yaw -12 --pitch 2 --zoom 1.55 --focus 0.64 --fps 10 --quality 45 --samples 9 --detail 0'),

  hair: drawn('retarget avatar.vrm run.bvh --hair off -o stiff.glb', 'retarget avatar.vrm run.bvh -o swinging.glb',
    `stiff.glb swinging.glb --size 280x340 --yaw 65 --zoom 1.05 ${FILM}`),

  cloth: drawn(`bake avatar.vrm ${WINDY} -o springs`,
    `bake avatar.vrm ${WINDY} --cloth Skirt --cloth-stiffness 30 --cloth-shape 0 --cloth-drag 6 --mode vat -o cloth`,
    `springs cloth --size 280x280 --yaw 60 --zoom 1.75 --focus 0.31 ${FILM}`),

  ragdoll: drawn('retarget avatar.vrm run.bvh --ragdoll 0.5 -o fall.glb', `fall.glb --size 480x300 --yaw 70 --end 2.2 ${FILM}`),

  ik(path) {
    run('package avatar.vrm idle.bvh -o idle.mpack');
    tool('docs_stairs', 'avatar.vrm', 'idle.mpack', path);
  },
};

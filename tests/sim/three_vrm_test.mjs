// The corpus's springs, gaze and expression overrides against @pixiv/three-vrm.
import { corpus } from '../harness/harness.mjs';
import { checkFace, checkSprings } from './three_vrm.mjs';

const avatar = (name) => corpus(`avatars/${name}.vrm`);
for (const name of ['godette', 'vrm1_spring_swing', 'vrm1_spring_capsule', 'vroid_mesh', 'churro']) await checkSprings(avatar(name));
for (const name of ['vrm1_expr_isbinary_overrides', 'vroid_mesh', 'godette']) await checkFace(avatar(name));

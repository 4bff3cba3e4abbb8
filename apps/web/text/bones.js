// The humanoid bones, from their VRM names.
import { t, vrmName } from './language.js';

/** @param {string} bone */
export const isFinger = (bone) => /Thumb|Index|Middle|Ring|Little/.test(bone);

/** @param {string} bone */
export const sideOf = (bone) => /^(left|right)[A-Z]/.exec(bone)?.[1] ?? 'middle';

/** @param {string} bone */
export function boneName(bone) {
  const name = vrmName(bone.replace(/^(?:left|right)(.)/, (_, letter) => letter.toLowerCase()));
  const values = { bone: name.toLowerCase() };
  return { left: t('Left {bone}', values), right: t('Right {bone}', values) }[sideOf(bone)] ?? name;
}

/** What a drag moves: an elbow or a knee, in place of the bone that starts there. @param {string} handle */
export function handleName(handle) {
  return {
    point: t('The point to look at'),
    leftLowerArm: t('Left elbow'), rightLowerArm: t('Right elbow'), leftLowerLeg: t('Left knee'), rightLowerLeg: t('Right knee'),
  }[handle] ?? boneName(handle);
}

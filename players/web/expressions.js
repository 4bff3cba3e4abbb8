// An instance's own expressions, by the rules of VRM 1.0.
import { baseValues, VALUES } from './materials.js';

/** @import { Manifest } from './manifest.js' */

const OVERRIDES = /** @type {const} */ ([
  ['mouth', 'overrideMouth'], ['blink', 'overrideBlink'], ['gaze', 'overrideGaze'],
]);
const FIRST_MORPH = 8; // in floats, after the root and the travel

/**
 * The weight that each expression shows once the others have overridden it.
 * @param {Manifest['expressions']} expressions
 * @param {Record<string, number>} asked
 */
function shownWeights(expressions, asked) {
  const weights = expressions.map(({ name, binary }) => {
    const weight = Object.hasOwn(asked, name) ? asked[name] : 0;
    return binary ? +(weight > 0.5) : Math.min(Math.max(weight, 0), 1);
  });
  /** @type {Record<string, number>} */
  const held = { mouth: 0, blink: 0, gaze: 0, none: 0 };
  expressions.forEach((expression, i) => {
    for (const [group, key] of OVERRIDES) {
      if (weights[i] === 0 || expression.group === group || expression[key] === 'none') continue;
      held[group] += expression[key] === 'block' ? 1 : weights[i];
    }
  });
  return expressions.map(({ binary, group }, i) => (
    binary && held[group] > 0 ? 0 : weights[i] * (1 - Math.min(held[group], 1))));
}

/**
 * @param {Float32Array} head receives the part of a record that comes before the bones
 * @param {Manifest} manifest
 * @param {Record<string, number>} asked weights by name
 */
export function writeExpressions(head, { expressions, materials, record, mode }, asked) {
  for (const name of Object.keys(asked)) {
    if (expressions.some((expression) => expression.name === name)) continue;
    throw new Error(mode === 'bones'
      ? `there is no expression '${name}'; the bake has ${expressions.map((each) => each.name).join(', ') || 'none'}`
      : 'only a bake in the bones mode has expressions for each instance');
  }
  head.fill(0);
  shownWeights(expressions, asked).forEach((shown, i) => {
    for (const { morph, weight } of expressions[i].morphs) head[FIRST_MORPH + morph] += shown * weight;
    for (const { material, value, target } of expressions[i].materials) {
      const column = VALUES.indexOf(value);
      const first = 4 * (record.firstValue + materials[material].driven[column]);
      baseValues(materials[material])[column].forEach((base, k) => {
        head[first + k] += shown * (target[k] - base);
      });
    }
  });
}

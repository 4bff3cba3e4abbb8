// Writes the package's options.d.ts from the library's table of options.

/** @import { Option } from './src/engine.js' */

/** @type {Record<string, string>} */
const TYPES = {
  flag: 'boolean', integer: 'number', number: 'number', vector: 'readonly [number, number, number]',
  color: 'string', text: 'string', file: 'Input', folder: 'string', object: 'Readonly<Record<string, unknown>>',
};

/** @param {Option} option */
function typeOf({ name, type, choices, repeats }) {
  const switches = choices?.includes('on') && choices.includes('off') ? ['boolean'] : [];
  const one = choices ? [...choices.map((choice) => `'${choice}'`), ...switches].join(' | ') : TYPES[type];
  if (!one) throw new Error(`the option '${name}' is a ${type}, for which option-types.js has no type`);
  return repeats ? `${one} | readonly (${one})[]` : one;
}

/**
 * @param {Option} option
 * @param {string} output
 */
function member(option, output) {
  const usual = option.defaults ? option.defaults[output] : option.default ?? option.unset;
  const notes = [
    option.help.replace(/^./, (first) => first.toUpperCase()).replace(/\.?$/, '.'),
    option.range && `From ${option.range.join(' to ')}${option.unit ? ` ${option.unit}` : ''}.`,
    usual && `Default: ${usual}.`,
  ];
  return `  /** ${notes.filter(Boolean).join(' ').replaceAll('*/', '* /')} */\n  '${option.name}'?: ${typeOf(option)};\n`;
}

/** @param {Record<string, { options: Option[], output: string }>} interfaces by name */
export function optionTypes(interfaces) {
  const declarations = Object.entries(interfaces).map(([name, { options, output }]) =>
    `\nexport interface ${name} {\n${options.map((option) => member(option, output)).join('')}}\n`);
  return `// Made from the library's table of options.\nimport type { Input } from './index.js';\n${declarations.join('')}`;
}

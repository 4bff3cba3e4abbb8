// marionette-motion/three: both players, without the converter.
export * from '../../../players/web/marionette.js';
export { Cast } from '../../../players/web/live/cast.js';
export { Character } from '../../../players/web/live/character.js';
export { loadPackage, Package } from '../../../players/web/live/package.js';
export { Swapper } from '../../../players/web/live/swapper.js';

/** @typedef {import('../../../players/web/live/cast.js').CastOptions} CastOptions */
/** @typedef {import('../../../players/web/live/cast.js').GroundProbe} GroundProbe */

// Plays Marionette bakes in three.js. docs/reference/web-player.md is the manual.
export { Bake, loadBake } from './bake.js';
export { Crowd } from './crowd.js';

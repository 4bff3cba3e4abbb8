// The interface is stated in studio.d.ts.
export { filesOfDrop, filesOfInput } from './drop.js';
export { StudioError } from './error.js';
export { createStudio } from './commands.js';

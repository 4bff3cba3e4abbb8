// Line icons, each one path on a grid of 24.
import { shape } from './dom.js';

const PATHS = {
  add: 'M12 5v14M5 12h14',
  back: 'M7 6v12M18 6.5v11L10 12z',
  cube: 'M12 3l8 4.5v9L12 21l-8-4.5v-9zM4 7.5l8 4.5 8-4.5M12 12v9',
  bones: 'M12 3a2 2 0 1 0 0 4 2 2 0 0 0 0-4zM12 7v7M5 12l4-3h6l4 3M12 14l-4 7M12 14l4 7',
  both: 'M12 3v18M8.5 8H3v8h5.5zM18.5 9v6M15.5 12h6',
  brush: 'M20 4c-4 1.5-8 5.5-10.5 9l2 2C15 12.5 18.5 8 20 4zM9.5 13C5 13 7 18 3.5 19.5c4 1 8 0 8-4.5',
  camera: 'M4 9V5h4M16 5h4v4M20 15v4h-4M8 19H4v-4M12 9.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5z',
  check: 'M5 12.5l4.5 4.5L19 7.5',
  close: 'M6 6l12 12M18 6L6 18',
  code: 'M8 7l-5 5 5 5M16 7l5 5-5 5M13.5 5l-3 14',
  colliders: 'M12 4a8 8 0 1 0 0 16 8 8 0 0 0 0-16zM4 12c2 4 14 4 16 0',
  compare: 'M3 5h18v14H3zM9 5v14M15 5v14',
  contacts: 'M7 14c-2.5.6-4 1.5-4 2.6C3 18.5 7 20 12 20s9-1.5 9-3.4c0-1.1-1.5-2-4-2.6M12 4v12M9 13l3 3 3-3',
  copy: 'M9 9h11v11H9zM5 15H4V4h11v1',
  crowd: 'M9 5a3 3 0 1 0 0 6 3 3 0 0 0 0-6zM3 20c0-8 12-8 12 0M16 5.2a3 3 0 0 1 0 5.6M18 14.5c2 .8 3 2.7 3 5.5',
  cut: 'M7 4.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5zM7 14.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5zM9 8.5L20 18M9 15.5L20 6',
  download: 'M12 4v11M7.5 11l4.5 4.5 4.5-4.5M5 20h14',
  eye: 'M2.5 12c4.5-8.5 14.5-8.5 19 0-4.5 8.5-14.5 8.5-19 0zM12 9.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5z',
  file: 'M6 3h8l5 5v13H6zM14 3v5h5',
  flag: 'M6 21V4h12l-3 4.5 3 4.5H6',
  folder: 'M3 6h6l2 2.5h10V19H3z',
  forward: 'M17 6v12M6 6.5v11l8-5.5z',
  game: 'M8 7h8c6 0 7 11 3 11-2 0-2.5-3-4.5-3h-5C7.5 15 7 18 5 18 1 18 2 7 8 7zM8 9.5v3M6.5 11h3M15 10.2v.1M17 12v.1',
  globe: 'M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18zM3 12h18M12 3c-5 5-5 13 0 18 5-5 5-13 0-18z',
  info: 'M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18zM12 11v5.5M12 7.7v.1',
  keys: 'M3 6h18v12H3zM7 10v.1M11 10v.1M15 10v.1M17.5 10v.1M8 14.5h8',
  layers: 'M12 4l9 4.5-9 4.5-9-4.5zM3 12.5l9 4.5 9-4.5M3 16.5l9 4.5 9-4.5',
  lock: 'M6 11h12v9H6zM8.5 11V8a3.5 3.5 0 0 1 7 0v3',
  mirror: 'M12 3v18M8.5 7v10H3zM15.5 7v10H21z',
  more: 'M5 11a1 1 0 1 0 0 2 1 1 0 0 0 0-2zM12 11a1 1 0 1 0 0 2 1 1 0 0 0 0-2zM19 11a1 1 0 1 0 0 2 1 1 0 0 0 0-2z',
  mute: 'M12 4a8 8 0 1 0 0 16 8 8 0 0 0 0-16zM6.5 6.5l11 11',
  pause: 'M7.5 6h2v12h-2zM14.5 6h2v12h-2z',
  person: 'M12 4a3.5 3.5 0 1 0 0 7 3.5 3.5 0 0 0 0-7zM5 20c0-8 14-8 14 0',
  picture: 'M3 5h18v14H3zM3 16l5-5 5 5 3-3 5 5M15.5 9v.1',
  pin: 'M9 4h6l-.5 6 3.5 4H6l3.5-4zM12 14v7',
  play: 'M8.5 5.5v13l10-6.5z',
  pose: 'M4 20l1-4.5L16 4.5 19.5 8l-11 11zM13.5 7l3.5 3.5',
  redo: 'M15 5l5 5-5 5M20 10H9.5a4.5 4.5 0 0 0 0 9H13',
  repeat: 'M17 3l3 3-3 3M4 12v-2a4 4 0 0 1 4-4h12M7 21l-3-3 3-3M20 12v2a4 4 0 0 1-4 4H4',
  reset: 'M4 5v5h5M4.5 10A8 8 0 1 1 5 16',
  settings: 'M4 7h9M17 7h3M4 17h3M11 17h9M15 5a2 2 0 1 0 0 4 2 2 0 0 0 0-4zM9 15a2 2 0 1 0 0 4 2 2 0 0 0 0-4z',
  sparkle: 'M12 3c1 6 3 8 9 9-6 1-8 3-9 9-1-6-3-8-9-9 6-1 8-3 9-9z',
  target: 'M12 6a6 6 0 1 0 0 12 6 6 0 0 0 0-12zM12 3v5M12 16v5M3 12h5M16 12h5',
  trash: 'M4 7h16M9 7V4h6v3M6.5 7l1 13h9l1-13',
  undo: 'M9 5l-5 5 5 5M4 10h10.5a4.5 4.5 0 0 1 0 9H11',
  up: 'M12 19V6M6.5 11.5L12 6l5.5 5.5',
  upload: 'M12 16V5M7.5 9l4.5-4.5L16.5 9M5 20h14',
  warning: 'M12 4l9.5 16h-19zM12 10v4.5M12 17.2v.1',
  weights: 'M12 3c4 5 6.5 8 6.5 11.5a6.5 6.5 0 0 1-13 0C5.5 11 8 8 12 3zM9 15a3 3 0 0 0 3 3',
};

/** @typedef {keyof PATHS} IconName */

/** @param {IconName} name */
export function icon(name) {
  const picture = shape('svg', { 'viewBox': '0 0 24 24', 'class': 'icon', 'aria-hidden': 'true' });
  picture.append(shape('path', { d: PATHS[name] }));
  return picture;
}

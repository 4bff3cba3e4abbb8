// `marionette bake --web` writes decoders.js from the files of shaders/ that the player shares with
// the native renderer.
export const common: string;
export const bones: string;
export const vat: string;
export const picture: string;
export const impostor: string;
export const mtoon: string;
export const pbr: string;

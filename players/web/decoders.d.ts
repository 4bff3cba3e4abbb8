// `marionette bake --web` writes decoders.js from shaders/decode_*.glsl, which the native renderer
// uses too.
export const common: string;
export const bones: string;
export const vat: string;
export const picture: string;

// The members of manifest.json that the player reads. docs/reference/bake-format.md describes them all.
export interface Box { min: number[]; max: number[] }
export interface Pages { texelCount: number; rows: number; pages: number }
export type Pass = 'opaque' | 'outline' | 'blendDepth' | 'blend';
export type Level = { error: number } & Record<Pass, number[]>;

export interface Clip {
  name: string;
  firstFrame: number;
  frameCount: number;
  frameRate: number;
  loops: boolean;
  movesRoot: boolean;
  bounds: Box;
  events: { name: string; time: number }[];
}

export interface Picture { layer: number; rectangle: number[]; wrap: number[]; nearest: boolean }

export interface TextureUse {
  picture: number;
  uvSet: number;
  offset: number[];
  scale: number[];
  rotation: number;
  strength: number;
}

export interface Material {
  name: string;
  shading: string;
  baseColor: number[];
  emission: number[];
  metallic: number;
  roughness: number;
  alphaMode: string;
  alphaCutoff: number;
  doubleSided: boolean;
  uvScale: number[];
  uvOffset: number[];
  driven: number[];
  textures: { base: TextureUse } & Record<string, TextureUse | undefined>;
  mtoon: {
    shadeColor: number[];
    shadingShift: number;
    shadingToony: number;
    giEqualization: number;
    matcapColor: number[];
    rimColor: number[];
    rimFresnelPower: number;
    rimLift: number;
    rimLightingMix: number;
    outlineMode: string;
    outlineWidth: number;
    outlineColor: number[];
    outlineLightingMix: number;
    uvScrollSpeed: number[];
    uvRotationSpeed: number;
  };
}

export interface Expression {
  name: string;
  binary: boolean;
  group: string;
  overrideMouth: string;
  overrideBlink: string;
  overrideGaze: string;
  morphs: { morph: number; weight: number }[];
  materials: { material: number; value: string; target: number[] }[];
}

export interface Manifest {
  format: string;
  version: number;
  compressed?: boolean;
  name: string;
  credit: string;
  mode: string;
  positionError: number;
  bounds: Box;
  frameCount: number;
  clips: Clip[];
  mesh: {
    vertexCount: number;
    influenceSets: number;
    indexCount: number;
    indexSize: number;
    levels: Level[];
  };
  valueCount: number;
  record: { firstValue: number; firstBone: number; size: number };
  frames: Pages;
  constants: Pages;
  vertices: Pages;
  vatBox: Box;
  boneTexels: number;
  dualQuaternion: boolean;
  deltaPositionRange: number;
  deltaNormalRange: number;
  bones: string[];
  morphs: string[];
  expressions: Expression[];
  layerCount: number;
  layerSide: number;
  blockTextures?: boolean;
  pictures: Picture[];
  materials: Material[];
}

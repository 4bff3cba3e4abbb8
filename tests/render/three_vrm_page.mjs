// The browser's half of three_vrm_test.mjs.
import { VRMLoaderPlugin, VRMUtils } from '@pixiv/three-vrm';
import * as THREE from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { difference } from '../web/difference.mjs';

const renderer = new THREE.WebGLRenderer();

/** The scene of portrait_tool.c. A render target makes blending linear, as ours is. */
async function draw(url, { side, height, distance, time }) {
  const { vrm } = (await new GLTFLoader().register((parser) => new VRMLoaderPlugin(parser)).loadAsync(url)).userData;
  VRMUtils.rotateVRM0(vrm);
  vrm.materials.forEach((material) => material.update?.(time));
  const sun = new THREE.DirectionalLight(0xffffff, 0.8 * Math.PI);
  sun.position.set(-1, 1, 1);
  const scene = new THREE.Scene().add(vrm.scene, sun, new THREE.AmbientLight(0xffffff, 0.2 * Math.PI));
  scene.background = new THREE.Color(0.2, 0.3, 0.4);
  const camera = new THREE.PerspectiveCamera(30, 1, distance / 50, distance * 50);
  camera.position.set(0.3 * distance, height, distance);
  camera.lookAt(0, height, 0);

  const target = new THREE.WebGLRenderTarget(side, side, { colorSpace: THREE.SRGBColorSpace });
  renderer.setRenderTarget(target);
  renderer.render(scene, camera);
  const picture = new ImageData(side, side);
  renderer.readRenderTargetPixels(target, 0, 0, side, side, picture.data);
  VRMUtils.deepDispose(vrm.scene);
  return createImageBitmap(picture, { imageOrientation: 'flipY' });
}

/** Gives both pictures side by side as a PNG in base64, and how they differ where either shows the avatar. */
export async function compare(url, ourPicture, shot) {
  const { side } = shot;
  const canvas = Object.assign(document.createElement('canvas'), { width: 2 * side, height: side });
  const context = canvas.getContext('2d', { willReadFrequently: true });
  context.drawImage(await createImageBitmap(await (await fetch(ourPicture)).blob()), 0, 0);
  context.drawImage(await draw(url, shot), side, 0);
  const [ours, theirs] = [0, side].map((x) => context.getImageData(x, 0, side, side).data);
  const background = new THREE.Color(0.2, 0.3, 0.4).convertLinearToSRGB().toArray().map((value) => 255 * value);
  return { ...difference(ours, theirs, background), png: canvas.toDataURL().split(',')[1] };
}

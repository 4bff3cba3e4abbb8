// The browser's half of vroid_test.mjs.
import { MToonMaterialLoaderPlugin } from '@pixiv/three-vrm';
import * as THREE from 'three';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { difference } from '../web/difference.mjs';

const WIDTH = 540;
const HEIGHT = 900;

async function draw(renderer, url, clip, seconds) {
  const loader = new GLTFLoader().setMeshoptDecoder(MeshoptDecoder);
  const gltf = await loader.register((parser) => new MToonMaterialLoaderPlugin(parser)).loadAsync(url);
  const sun = new THREE.DirectionalLight(0xffffff, 2.5);
  sun.position.set(1, 1, 1);
  const scene = new THREE.Scene().add(gltf.scene, sun, new THREE.AmbientLight(0xffffff, 0.5));
  scene.background = new THREE.Color(0x406080);
  const mixer = new THREE.AnimationMixer(gltf.scene);
  mixer.clipAction(gltf.animations.find(({ name }) => name === clip)).play();
  mixer.update(seconds);
  const camera = new THREE.PerspectiveCamera(30, WIDTH / HEIGHT, 1, 10);
  camera.position.set(0.8, 1, 3.4);
  camera.lookAt(0, 0.85, 0);
  renderer.render(scene, camera);
  const context = Object.assign(document.createElement('canvas'), { width: WIDTH, height: HEIGHT }).getContext('2d');
  context.drawImage(renderer.domElement, 0, 0);
  document.body.append(context.canvas);
  return context.getImageData(0, 0, WIDTH, HEIGHT).data;
}

/** Shows the whole figure of each file, side by side, and says how they differ. */
export async function compareFigures(plainUrl, smallUrl, clip, seconds) {
  const renderer = new THREE.WebGLRenderer({ antialias: true });
  renderer.setSize(WIDTH, HEIGHT);
  const plain = await draw(renderer, plainUrl, clip, seconds);
  return difference(await draw(renderer, smallUrl, clip, seconds), plain, plain.subarray(0, 3));
}

// What each bake mode stores, drawn from the sample's run: its bones, its vertices, and each
// vertex's way through five frames.
import { writeFileSync } from 'node:fs';
import { AnimationMixer, Vector3 } from 'three';
import { loadGltf, marionette } from '../../harness/harness.mjs';
import { withBrowser } from '../../web/browser.mjs';

const [WIDTH, HEIGHT, PIXELS_A_METRE] = [280, 400, 250];
const [FIRST_FRAME, SPAN_FRAMES, FRAME_RATE] = [5, 5, 30];
const YAW = -1;
/** The ways of all vertices would hide each other. */
const VERTICES_A_WAY = 6;

function project(point) {
  const { x, y } = point.applyAxisAngle(new Vector3(0, 1, 0), YAW);
  return [WIDTH / 2 + x * PIXELS_A_METRE, HEIGHT - 15 - y * PIXELS_A_METRE];
}

/** The bones, as lines to their parents, and the vertices. The root on the floor is left out. */
function shapeOf(scene) {
  const [bones, vertices] = [[], []];
  const placeOf = (node) => project(node.getWorldPosition(new Vector3()));
  scene.updateMatrixWorld();
  scene.traverse((node) => {
    if (node.isBone && node.parent.parent?.isBone) bones.push([placeOf(node.parent), placeOf(node)]);
    for (let i = 0; node.isMesh && i < node.geometry.attributes.position.count; i++) {
      vertices.push([project(node.localToWorld(node.getVertexPosition(i, new Vector3())))]);
    }
  });
  return { bones, vertices };
}

/** Runs in the page. A panel's `lines` are lists of points, with a dot on each point. */
function paint(panels, width, height) {
  const canvas = Object.assign(document.createElement('canvas'), { width: width * panels.length, height });
  const pen = canvas.getContext('2d');
  pen.fillStyle = '#f4f1ea';
  pen.fillRect(0, 0, canvas.width, height);
  for (const { title, caption, lines, radius } of panels) {
    Object.assign(pen, { fillStyle: '#1f2240', strokeStyle: '#e2603f', lineWidth: radius * 0.7, textAlign: 'center', font: 'bold 20px sans-serif' });
    pen.fillText(title, width / 2, 28);
    pen.font = '15px sans-serif';
    pen.fillText(caption, width / 2, 50);
    for (const points of lines) {
      pen.beginPath();
      for (const point of points) pen.lineTo(...point);
      pen.stroke();
      for (const [x, y] of points) pen.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
    }
    pen.translate(width, 0);
  }
  return canvas.toDataURL('image/webp', 0.75).split(',')[1];
}

export async function drawBakeModes(path) {
  marionette('retarget', 'avatar.vrm', 'run.bvh', '--root-motion', 'in-place', '-o', 'in-place.glb');
  const { scene, animations } = await loadGltf('in-place.glb');
  const mixer = new AnimationMixer(scene);
  mixer.clipAction(animations[0]).play();
  const frames = Array.from({ length: SPAN_FRAMES }, (_, frame) => {
    mixer.setTime((FIRST_FRAME + frame) / FRAME_RATE);
    return shapeOf(scene);
  });
  const { bones, vertices } = frames.at(-1);
  const ways = vertices.map((_, i) => frames.flatMap((frame) => frame.vertices[i])).filter((_, i) => i % VERTICES_A_WAY === 0);
  const panels = [
    { title: 'bones', caption: 'Each bone, in a texture', lines: bones, radius: 2 },
    { title: 'vat', caption: 'Each vertex, in a texture', lines: vertices, radius: 0.55 },
    { title: 'geometry', caption: 'Five frames in each vertex', lines: ways, radius: 0.45 },
  ];
  writeFileSync(path, Buffer.from(await withBrowser((page) => page.run(paint, panels, WIDTH, HEIGHT)), 'base64'));
}

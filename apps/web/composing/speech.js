// Plays the selected clip's spoken line in step with the timeline.

/** @import { Studio } from '../engine/studio.js' */

/** Seconds by which the sound may stray from the picture before it is started again. */
const MOST_DRIFT = 0.15;

/** @param {Studio} studio */
export function playSpeech(studio) {
  /** @type {AudioContext | undefined} */
  let context;
  /** @type {{path?: string | null, sound?: AudioBuffer}} */
  let line = {};
  /** @type {{node: AudioBufferSourceNode, sound: AudioBuffer, speed: number, began: number} | undefined} */
  let playing;

  /** @param {string | null | undefined} path */
  async function load(path) {
    const loading = (line = { path });
    const blob = path && studio.composer.sound(path);
    if (!blob) return;
    context ??= new AudioContext();
    // The studio itself tells of a file that holds no sound.
    const sound = await context.decodeAudioData(await blob.arrayBuffer()).catch(() => undefined);
    Object.assign(loading, { sound });
  }

  function stop() {
    playing?.node.stop();
    playing = undefined;
  }

  function follow() {
    const { settings, view, clock, preview } = studio.state;
    const clip = settings?.composing.clip;
    if (clip?.speech !== line.path) load(clip?.speech);
    const [{ sound }, { speed }, at] = [line, view, clock.time - Number(clip?.speechStart ?? 0)];
    if (!context || !sound || !view.playing || !speed || preview?.kind === 'crowd' || at < 0 || at >= sound.duration) return stop();
    if (context.state !== 'running') return context.resume(); // which a browser grants after a click
    if (playing?.sound === sound && playing.speed === speed && Math.abs((context.currentTime - playing.began) * speed - at) < MOST_DRIFT) return undefined;
    stop();
    playing = { node: new AudioBufferSourceNode(context, { buffer: sound, playbackRate: speed }), sound, speed, began: context.currentTime - at / speed };
    playing.node.connect(context.destination);
    return playing.node.start(0, at);
  }

  studio.watch(follow);
  follow();
}

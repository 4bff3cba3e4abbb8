// How two RGBA pictures differ. It runs in Node and in the browser.

const apart = (a, b) => Math.max(...[0, 1, 2].map((channel) => Math.abs(a[channel] - b[channel])));

/**
 * Over the `pixels` that are not of the background's colour in both: the `mean` difference in levels
 * of 255, the share that is `wrong` by over 24, and a `summary` of these in words.
 */
export function difference(ours, theirs, background) {
  const differences = [];
  for (let i = 0; i < ours.length; i += 4) {
    const pair = [ours, theirs].map((picture) => picture.subarray(i, i + 3));
    if (pair.some((pixel) => apart(pixel, background) > 2)) differences.push(apart(...pair));
  }
  const pixels = differences.length;
  const mean = differences.reduce((sum, each) => sum + each) / pixels;
  const wrong = differences.filter((each) => each > 24).length / pixels;
  const summary = `${pixels} pixels, off by ${mean.toFixed(2)} of 255; ${(100 * wrong).toFixed(2)}% by over 24`;
  return { pixels, mean, wrong, summary };
}

// Headless Chromium on pages that this process serves, on the loopback address alone.
import { spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import { delimiter, extname, join, normalize, resolve } from 'node:path';
import { skip } from '../harness/harness.mjs';

const TYPES = { '.html': 'text/html', '.js': 'text/javascript', '.mjs': 'text/javascript' };

/** A static server. `roots` maps the first part of a path to a folder. */
async function serve(roots) {
  const server = createServer((request, response) => {
    const [, root, ...rest] = normalize(decodeURIComponent(request.url.split('?')[0])).split('/');
    const path = Object.hasOwn(roots, root) && join(roots[root], ...rest);
    if (!path || !statSync(path, { throwIfNoEntry: false })?.isFile()) return response.writeHead(404).end();
    return response.writeHead(200, { 'Content-Type': TYPES[extname(path)] ?? 'application/octet-stream' }).end(readFileSync(path));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server;
}

function startChromium() {
  const program = process.env.PATH.split(delimiter).map((folder) => join(folder, 'chromium')).find(existsSync);
  if (!program) skip('needs chromium');
  return spawn(program, [
    '--headless', '--use-angle=swiftshader', '--enable-unsafe-swiftshader', '--disable-quic', '--no-first-run',
    '--disable-background-networking', '--disable-component-update', '--disable-sync',
    '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1', '--remote-debugging-pipe',
    `--user-data-dir=${mkdtempSync(resolve('chromium-'))}`, ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
  ], {
    stdio: ['ignore', 'ignore', 'ignore', 'pipe', 'pipe'],
    env: { ...process.env, LC_ALL: 'C.UTF-8' }, // in a plain C locale it cannot open Korean names
  });
}

/** The DevTools protocol, as messages that end with a zero byte. */
function connect(chromium, onEvent) {
  const waiting = new Map();
  let unread = '';
  let lastId = 0;
  chromium.stdio[4].setEncoding('utf8').on('data', (text) => {
    const messages = (unread + text).split('\0');
    unread = messages.pop();
    for (const message of messages.map((each) => JSON.parse(each))) (waiting.get(message.id) ?? onEvent)(message);
  });
  chromium.on('exit', () => waiting.forEach((answer) => answer({ error: { message: 'Chromium has stopped' } })));
  return (method, params, sessionId) => new Promise((done, fail) => {
    waiting.set(++lastId, ({ result, error }) => (error ? fail(new Error(`${method}: ${error.message}`)) : done(result)));
    chromium.stdio[3].write(`${JSON.stringify({ id: lastId, method, params, sessionId })}\0`);
  });
}

/**
 * Calls `use` with a page: `open(path)`, `run(function, ...JSON values)`, `screenshot()`, the
 * processor time of its thread, and the `complaints` of its console. `ask(method, params)` and
 * `events` are the DevTools protocol itself.
 * The scratch folder is served as /scratch/ and the project as /source/.
 */
export async function withBrowser(use) {
  const chromium = startChromium();
  const exited = once(chromium, 'exit');
  const server = await serve({ scratch: resolve('.'), source: process.env.MARIONETTE_SOURCE });
  const complaints = [];
  const events = new EventEmitter();
  const send = connect(chromium, ({ method, params }) => {
    events.emit(method, params);
    if (method === 'Runtime.exceptionThrown') complaints.push(params.exceptionDetails.exception?.description);
    if (method === 'Runtime.consoleAPICalled' && params.type !== 'log') complaints.push(params.args.map(({ value }) => value).join(' '));
    if (method === 'Log.entryAdded' && /GL_INVALID|INVALID_/.test(params.entry.text)) complaints.push(params.entry.text);
  });
  try {
    const { targetId } = await send('Target.createTarget', { url: 'about:blank' });
    const { sessionId } = await send('Target.attachToTarget', { targetId, flatten: true });
    const ask = (method, params) => send(method, params, sessionId);
    await Promise.all(['Page', 'Runtime', 'Log', 'Performance'].map((domain) => ask(`${domain}.enable`)));
    return await use({
      ask,
      complaints,
      events,
      async open(path) {
        const loaded = once(events, 'Page.loadEventFired');
        await ask('Page.navigate', { url: new URL(path, `http://127.0.0.1:${server.address().port}`).href });
        await loaded;
      },
      async run(work, ...values) {
        const expression = `(${work})(...${JSON.stringify(values)})`;
        const { result, exceptionDetails } = await ask('Runtime.evaluate', { expression, awaitPromise: true, returnByValue: true });
        if (exceptionDetails) throw new Error(exceptionDetails.exception?.description);
        return result.value;
      },
      async threadSeconds() {
        const { metrics } = await ask('Performance.getMetrics');
        return metrics.find(({ name }) => name === 'ThreadTime').value;
      },
      screenshot: async () => Buffer.from((await ask('Page.captureScreenshot')).data, 'base64'),
    });
  } finally {
    send('Browser.close').catch(() => chromium.kill());
    await exited;
    server.close();
    server.closeAllConnections();
  }
}

// Opens dashboards in headless Chromium, and writes a picture and a summary of each.

import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile, writeFile } from 'node:fs/promises';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';

import type { Dashboard } from '@grafana/schema';
import { chromium, type Route } from 'playwright-core';

import { asText, faults, type Summary } from './summary';

const USAGE = `usage: node dist/cli.js --dashboards DIR --prometheus URL --out DIR [OPTION...] [[NAME:]/d/UID?QUERY...]
  --from TIME              the start of the time range, such as now-30m, where a path has none
  --width PIXELS           of the window (1440)
  --light                  the light theme
  --refresh                refresh once before looking, as an open dashboard does
  --follow COUNT           also open that many links of each panel, and report those that lead nowhere
  --may-be-empty REGEX     panels, as UID/TITLE, that need no data if they say why. Repeatable
  --optional-field NAME    a field that may be named without being there. Repeatable
  --chromium PATH          (the one on PATH)`;

// Nothing listens there: every request of the page is answered by `serve`.
const ORIGIN = 'http://localhost';
const ROOT = fileURLToPath(new URL('..', import.meta.url));
const PAGE =
  '<!doctype html><link rel="stylesheet" href="/page.css"><div id="root"></div><script src="/page.js"></script>';
const [HEADER_PIXELS, ROW_PIXELS] = [175, 38];
const FONTS: Record<string, number> = { 'Inter-Regular.woff2': 400, 'Inter-Medium.woff2': 500 };

const onPath = (program: string) =>
  (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, program)).find(existsSync);

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    dashboards: { type: 'string' },
    prometheus: { type: 'string' },
    out: { type: 'string' },
    from: { type: 'string' },
    width: { type: 'string', default: '1440' },
    light: { type: 'boolean', default: false },
    refresh: { type: 'boolean', default: false },
    follow: { type: 'string', default: '0' },
    'may-be-empty': { type: 'string', multiple: true, default: [] },
    'optional-field': { type: 'string', multiple: true, default: [] },
    chromium: { type: 'string', default: onPath('chromium') },
  },
});
const { dashboards: folder, prometheus, out } = options;
if (!folder || !prometheus || !out) {
  console.error(USAGE);
  process.exit(2);
}

function fileFor(path: string): string | undefined {
  const weight = FONTS[path.replace('/public/fonts/inter/', '')];
  if (weight) return `node_modules/@fontsource/inter/files/inter-latin-${weight}-normal.woff2`;
  if (path.startsWith('/public/build/img/'))
    return path.replace('/public/build', 'node_modules/@grafana/ui/dist/public');
  return path.startsWith('/page.') ? `dist${path}` : undefined;
}

async function serve(route: Route): Promise<void> {
  const { origin, pathname, search } = new URL(route.request().url());
  if (origin !== ORIGIN) return route.abort();
  if (pathname === '/') return route.fulfill({ contentType: 'text/html; charset=utf-8', body: PAGE });
  if (pathname.startsWith('/api/v1/')) {
    const url = prometheus!.replace(/\/$/, '') + pathname + search;
    return route.fetch({ url }).then(
      (response) => route.fulfill({ response }),
      (error: Error) => route.fulfill({ status: 502, json: { error: error.message.split('\n')[0] } }),
    );
  }
  const file = fileFor(pathname);
  return file && existsSync(join(ROOT, file))
    ? route.fulfill({ path: join(ROOT, file) })
    : route.fulfill({ status: 404 });
}

const dashboards = new Map<string, Dashboard>();
for (const name of (await readdir(folder)).filter((it) => it.endsWith('.json')).sort()) {
  const dashboard = JSON.parse(await readFile(join(folder, name), 'utf8'));
  dashboards.set(dashboard.uid, dashboard);
}
const uidOf = (path: string) => new URL(path, ORIGIN).pathname.split('/')[2];

const browser = await chromium.launch({ executablePath: options.chromium, ignoreDefaultArgs: ['--hide-scrollbars'] });
const page = await browser.newPage({ timezoneId: 'UTC', reducedMotion: 'reduce' });
page.setDefaultTimeout(120_000);
const crashes: string[] = [];
page.on('pageerror', (error) => crashes.push(`the page threw: ${error.message}`));
await page.route('**/*', serve);
await page.goto(ORIGIN);

async function open(path: string): Promise<Summary> {
  const dashboard = dashboards.get(uidOf(path));
  if (!dashboard)
    return { path, uid: uidOf(path), variables: {}, links: [], errors: ['no such dashboard'], panels: [] };
  const url = new URL(path, ORIGIN);
  if (options.from && !url.searchParams.has('from')) url.searchParams.set('from', options.from);
  // The window is sized first, since a screenshot of the full page would resize it and have every panel drawn again.
  const rows = Math.max(...dashboard.panels!.map(({ gridPos }) => gridPos!.y + gridPos!.h));
  await page.setViewportSize({ width: Number(options.width), height: HEADER_PIXELS + rows * ROW_PIXELS });
  const input = [dashboard, url.pathname + url.search, { light: options.light, refresh: options.refresh }] as const;
  const summary = await page.evaluate((it) => window.preview(...it), input);
  return { ...summary, errors: [...summary.errors, ...crashes.splice(0)] };
}

const followed = new Set<string>();

/** A link leads nowhere if its dashboard has an error, lacks one of its variables, or has no data at all. */
async function deadLinks({ panels }: Summary): Promise<string[]> {
  const dead = [];
  for (const { title, links } of panels) {
    const inside = links.filter((link) => link.startsWith('/d/') && !followed.has(link));
    for (const link of inside.slice(0, Number(options.follow))) {
      followed.add(link);
      const target = await open(link);
      const names = [...new URL(link, ORIGIN).searchParams.keys()].filter((it) => it.startsWith('var-'));
      const reasons = [
        ...target.errors,
        ...target.panels.flatMap((it) => it.errors),
        ...names.filter((it) => !(it.slice(4) in target.variables)).map((it) => `${it} is not a variable there`),
        ...(target.panels.every((it) => it.empty) ? ['every panel is empty'] : []),
      ];
      if (reasons.length > 0) dead.push(`${title}: ${link}: ${reasons[0]}`);
    }
  }
  return dead;
}

const tolerance = {
  mayBeEmpty: options['may-be-empty'].map((it) => new RegExp(it)),
  optionalFields: options['optional-field'],
};
await mkdir(out, { recursive: true });
for (const argument of positionals.length > 0 ? positionals : [...dashboards.keys()].map((uid) => `/d/${uid}`)) {
  const [, given, path] = /^(?:([\w.-]+):)?(.*)$/s.exec(argument)!;
  const name = given ?? uidOf(path);
  const summary = await open(path);
  await page.screenshot({ path: join(out, `${name}.png`) });
  await writeFile(join(out, `${name}.json`), `${JSON.stringify(summary, null, 2)}\n`);
  await writeFile(join(out, `${name}.txt`), asText(summary));
  const found = [...faults(summary, tolerance), ...(await deadLinks(summary))];
  console.log(`${name}: ${summary.panels.length} panels, ${found.length} faults`);
  found.forEach((fault) => console.log(`  ${fault}`));
  if (found.length > 0) process.exitCode = 1;
}
if (followed.size > 0) console.log(`${followed.size} links followed`);
await browser.close();

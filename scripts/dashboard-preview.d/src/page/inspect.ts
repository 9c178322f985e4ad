// Reads back what a drawn panel shows.

import {
  type DataFrame,
  type DataTransformerConfig,
  type Field,
  formattedValueToString,
  getFieldDisplayName,
  standardTransformersRegistry,
  transformDataFrame,
} from '@grafana/data';
import { sceneGraph, type VizPanel } from '@grafana/scenes';
import type { Panel } from '@grafana/schema';
import { lastValueFrom } from 'rxjs';

import type { PanelSummary } from '../summary';

type Missing = PanelSummary['missingFields'];

const shown = (field: Field, row: number) => formattedValueToString(field.display!(field.values[row]));

function absent(names: string[], frames: DataFrame[], namedBy: string): Missing {
  const there = frames.flatMap((frame) =>
    frame.fields.flatMap((it) => [it.name, getFieldDisplayName(it, frame, frames)]),
  );
  return [...new Set(names)].filter((name) => !there.includes(name)).map((field) => ({ field, namedBy }));
}

function fieldsNamedBy({ id, options }: DataTransformerConfig): string[] {
  switch (id) {
    case 'sortBy':
      return options.sort.map((it: { field: string }) => it.field);
    case 'filterFieldsByName':
      return [...(options.include?.names ?? []), ...(options.exclude?.names ?? [])];
    case 'organize':
      return Object.keys({ ...options.excludeByName, ...options.indexByName, ...options.renameByName });
    case 'joinByField':
      return options.byField ? [options.byField] : [];
    default:
      return [];
  }
}

async function missingFields(panel: Panel, replies: DataFrame[]): Promise<Missing> {
  const missing: Missing = [];
  let frames = replies;
  for (const step of (panel.transformations ?? []) as DataTransformerConfig[]) {
    missing.push(...absent(fieldsNamedBy(step), frames, step.id));
    frames = await lastValueFrom(transformDataFrame([step], frames));
  }
  // A graph's overrides may name series that have no samples just now.
  if (panel.type !== 'table') return missing;
  const byName = (panel.fieldConfig?.overrides ?? []).filter((it) => it.matcher.id === 'byName');
  const inLinks = [...JSON.stringify(panel.fieldConfig ?? {}).matchAll(/__data\.fields\.(\w+)/g)].map((it) => it[1]);
  missing.push(
    ...absent(
      byName.map((it) => String(it.matcher.options)),
      frames,
      'an override',
    ),
  );
  missing.push(...absent(inLinks, frames, 'a link'));
  return missing.filter((it, index) => missing.findIndex(({ field }) => field === it.field) === index);
}

/** What lies outside a table's cells, or outside the panel. */
function hidden(grid: Element | null, columns: string[]): Pick<PanelSummary, 'cut' | 'rowsBelow'> {
  if (!grid) return { cut: [], rowsBelow: 0 };
  const { right, bottom } = grid.getBoundingClientRect();
  const isCut = (cell: Element) =>
    [cell, ...cell.querySelectorAll('a, span, button')].some(
      (it) => it.clientWidth > 0 && (it.scrollWidth > it.clientWidth + 1 || it.scrollHeight > it.clientHeight + 8),
    );
  const found = columns.flatMap((title, index) => {
    const [heading, ...cells] = grid.querySelectorAll(`[aria-colindex="${index + 1}"]`);
    const cut = [heading, ...cells].filter((cell) => cell && isCut(cell)).length;
    if (heading && heading.getBoundingClientRect().right > right + 1) return [`${title} needs scrolling to the right`];
    return cut > 0 ? [`${title} is cut in ${cut} of ${cells.length + 1} rows`] : [];
  });
  const rows = [...grid.querySelectorAll('[role=gridcell][aria-colindex="1"]')];
  const below = rows.filter((row) => row.getBoundingClientRect().bottom > bottom + 4).length;
  return { cut: found, rowsBelow: below };
}

export async function inspect(panel: Panel, viz: VizPanel, replies: DataFrame[]): Promise<PanelSummary> {
  const data = sceneGraph.getData(viz).state.data!;
  const frames = viz.applyFieldConfig(data).series;
  const isTable = panel.type === 'table';
  const named = (isTable ? frames.slice(0, 1) : frames).flatMap((frame) =>
    frame.fields
      .filter((field) => isTable || field.type !== 'time')
      .map((field) => ({ field, title: getFieldDisplayName(field, frame, frames) })),
  );
  const visible = named.filter(({ field: { config } }) => !config.custom?.hideFrom?.viz);
  const columns = visible.map(({ title }) => title);
  const indexes = [...Array(isTable ? (frames[0]?.length ?? 0) : Math.min(1, frames.length)).keys()];
  const rows = indexes.map((row) => visible.map(({ field }) => shown(field, isTable ? row : field.values.length - 1)));
  const links = indexes.flatMap((valueRowIndex) => visible.flatMap(({ field }) => field.getLinks!({ valueRowIndex })));
  const unknown = (panel.transformations ?? []).filter(({ id }) => !standardTransformersRegistry.getIfExists(id));
  const within = (selector: string) => document.querySelector(`[data-viz-panel-key="${viz.state.key}"] ${selector}`);
  const crash = within('details')?.textContent?.trim().split('\n')[0];
  const errors = [
    ...(crash ? [`drawing failed: ${crash}`] : []),
    ...(data.errors ?? []).map((error) => error.message ?? 'a query failed'),
    ...(viz.state._pluginLoadError ? [viz.state._pluginLoadError] : []),
    ...unknown.map(({ id }) => `the transformation ${id} is not in @grafana/data`),
    ...(isTable && frames.length > 1 ? [`the queries make ${frames.length} tables, of which one is shown`] : []),
    ...new Set(
      columns.filter((it, index) => columns.indexOf(it) < index).map((it) => `"${it}" names more than one field`),
    ),
  ];
  return {
    title: panel.title ?? '',
    type: panel.type,
    columns,
    rows,
    links: [...new Set(links.map((link) => link.href))],
    empty: rows.length === 0,
    ifEmpty: panel.fieldConfig?.defaults.noValue,
    errors: [...new Set(errors)],
    missingFields: rows.length > 0 ? await missingFields(panel, replies) : [],
    ...hidden(within('[role=grid]'), columns),
  };
}

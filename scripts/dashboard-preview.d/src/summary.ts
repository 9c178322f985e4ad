// What the page reports of a dashboard, and which of that is a fault.

export interface PanelSummary {
  title: string;
  type: string;
  /** A table's headings, or the names of a graph's series. */
  columns: string[];
  /** As they are shown. A graph has one row, with each series' last value. */
  rows: string[][];
  links: string[];
  empty: boolean;
  /** What an empty panel says in place of "No data". */
  ifEmpty?: string;
  errors: string[];
  /** Named by a transformation, an override or a link, and not in the data at that step. */
  missingFields: Array<{ field: string; namedBy: string }>;
  /** The columns whose text a reader cannot see in full at this width. */
  cut: string[];
  /** How many rows need scrolling down to. */
  rowsBelow: number;
}

export interface Summary {
  path: string;
  uid: string;
  variables: Record<string, string[]>;
  links: string[];
  errors: string[];
  panels: PanelSummary[];
}

export interface View {
  light: boolean;
  /** Refresh once, which checks the variables against their options again. */
  refresh: boolean;
}

export interface Tolerance {
  /** Matched against `UID/TITLE`. */
  mayBeEmpty: RegExp[];
  optionalFields: string[];
}

export function faults(summary: Summary, { mayBeEmpty, optionalFields }: Tolerance): string[] {
  const ofPanel = (panel: PanelSummary) => {
    if (panel.errors.length > 0) return panel.errors;
    if (panel.empty) {
      if (!mayBeEmpty.some((it) => it.test(`${summary.uid}/${panel.title}`))) return ['is empty'];
      return panel.ifEmpty ? [] : ['is empty, and does not say why'];
    }
    const missing = panel.missingFields
      .filter(({ field }) => !optionalFields.includes(field))
      .map(({ field, namedBy }) => `${namedBy} names "${field}", which is not there`);
    return [...missing, ...panel.cut];
  };
  return [...summary.errors, ...summary.panels.flatMap((it) => ofPanel(it).map((fault) => `${it.title}: ${fault}`))];
}

export function asText(summary: Summary): string {
  const variables = Object.entries(summary.variables).map(([name, values]) => `${name}=${values.join(',')}`);
  const panel = (it: PanelSummary) => [
    '',
    `## ${it.title} (${it.type}${it.empty ? ', empty' : ''})`,
    ...aligned([it.columns, ...it.rows]),
    ...it.errors.map((error) => `error: ${error}`),
    ...it.missingFields.map(({ field, namedBy }) => `missing: "${field}", named by ${namedBy}`),
    ...it.cut.map((what) => `cut: ${what}`),
    ...(it.rowsBelow > 0 ? [`${it.rowsBelow} rows need scrolling down`] : []),
  ];
  return [`# ${summary.path}`, variables.join(' '), ...summary.errors, ...summary.panels.flatMap(panel), ''].join('\n');
}

function aligned(rows: string[][]): string[] {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  return rows.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column]))
      .join(' | ')
      .trimEnd(),
  );
}

declare global {
  interface Window {
    /** Draws the dashboard as `path` would open it, and resolves once every panel has its data. */
    preview(dashboard: unknown, path: string, view: View): Promise<Summary>;
  }
}

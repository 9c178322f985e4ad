// The panel types. Grafana's own are not published, so these pass the data to the components that they are built on.

import {
  cacheFieldDisplayNames,
  FieldColorModeId,
  FieldConfigProperty,
  formattedValueToString,
  getFieldDisplayName,
  getFieldDisplayValues,
  type DataFrame,
  dateTimeFormat,
  type PanelModel,
  PanelPlugin,
  type PanelProps,
} from '@grafana/data';
import { sceneUtils } from '@grafana/scenes';
import type { Options as StatOptions } from '@grafana/schema/dist/esm/raw/composable/stat/panelcfg/x/StatPanelCfg_types.gen';
import type { Options as TableOptions } from '@grafana/schema/dist/esm/raw/composable/table/panelcfg/x/TablePanelCfg_types.gen';
import type { OptionsWithLegend } from '@grafana/schema';
import { BigValue, TimeSeries, useTheme2 } from '@grafana/ui';
import { TableNG } from '@grafana/ui/unstable';
import type { ComponentType } from 'react';

import { setting } from './setup';

function NoData({ text = 'No data' }: { text?: string }) {
  const { colors, typography } = useTheme2();
  const style = { display: 'grid', placeItems: 'center', height: '100%', textAlign: 'center' } as const;
  return <div style={{ ...style, color: colors.text.secondary, fontSize: typography.size.lg }}>{text}</div>;
}

function Table({ data, options, fieldConfig, width, height }: PanelProps<TableOptions>) {
  const frame = data.series[options.frameIndex ?? 0];
  if (!frame?.fields.length) return <NoData text={fieldConfig.defaults.noValue} />;
  cacheFieldDisplayNames(data.series);
  return (
    <TableNG
      data={frame}
      width={width}
      height={height}
      noHeader={options.showHeader === false}
      cellHeight={options.cellHeight}
      sortBy={options.sortBy}
      noValue={fieldConfig.defaults.noValue}
      enableVirtualization={false}
    />
  );
}

/** Grafana 12.2 moved the settings that wrap and hide a column, and migrates the old ones. */
function migrateTable({ options, fieldConfig }: PanelModel) {
  for (const { properties } of fieldConfig.overrides) {
    for (const { id, value } of [...properties]) {
      if (id === 'custom.cellOptions' && value.wrapText) properties.push({ id: 'custom.wrapText', value: true });
      if (id === 'custom.hidden') properties.push({ id: 'custom.hideFrom', value: { viz: value } });
    }
  }
  return options;
}

function Stat({ data, options, fieldConfig, width, height, replaceVariables }: PanelProps<StatOptions>) {
  const theme = useTheme2();
  const { reduceOptions, colorMode, justifyMode, textMode } = options;
  const values = getFieldDisplayValues({ data: data.series, reduceOptions, fieldConfig, replaceVariables, theme });
  const shared = {
    theme,
    height,
    width: width / values.length,
    count: values.length,
    colorMode,
    justifyMode,
    textMode,
    text: options.text,
  };
  return (
    <div style={{ display: 'flex' }}>
      {values.map((it, index) => (
        <BigValue key={index} value={it.display} {...(shared as any)} graphMode={'none' as any} />
      ))}
    </div>
  );
}

function Graph({ data, options, fieldConfig, width, height, timeRange, timeZone }: PanelProps<OptionsWithLegend>) {
  if (data.series.length === 0) return <NoData text={fieldConfig.defaults.noValue} />;
  return <TimeSeries frames={data.series} legend={options.legend} {...{ width, height, timeRange, timeZone }} />;
}

/** Runs of one value. A run ends where a sample is missing. */
function runs({ fields: [time, field] }: DataFrame) {
  const found: Array<{ from: number; to: number; value: number }> = [];
  time.values.forEach((at: number, index) => {
    const [last, value, to] = [found.at(-1), field.values[index], at + time.config.interval!];
    if (last && last.value === value && last.to === at) last.to = to;
    else found.push({ from: at, to, value });
  });
  return found;
}

/** Not Grafana's drawing: no public component has it. The words and colours are from its field settings. */
function Timeline({ data, fieldConfig, width, height, timeRange }: PanelProps) {
  const theme = useTheme2();
  if (data.series.length === 0) return <NoData text={fieldConfig.defaults.noValue} />;
  const names = data.series.map((frame) => getFieldDisplayName(frame.fields[1], frame, data.series));
  const left = 12 + 6.5 * Math.max(...names.map((name) => name.length));
  const [from, to] = [timeRange.from.valueOf(), timeRange.to.valueOf()];
  const x = (at: number) => left + (width - left) * Math.min(1, Math.max(0, (at - from) / (to - from)));
  const band = (height - 24) / names.length;
  return (
    <svg width={width} height={height} fontSize={12} fill={theme.colors.text.primary} dominantBaseline="central">
      {data.series.map((frame, row) => (
        <g key={row} transform={`translate(0 ${row * band})`}>
          <text x={left - 8} y={band / 2} textAnchor="end">
            {names[row]}
          </text>
          {runs(frame).map((run) => {
            const shown = frame.fields[1].display!(run.value);
            return (
              <svg key={run.from} x={x(run.from)} y={band * 0.1} width={x(run.to) - x(run.from)} height={band * 0.8}>
                <rect width="100%" height="100%" fill={shown.color} opacity={0.8} />
                {x(run.to) - x(run.from) > 40 && (
                  <text x={4} y="50%" fill={theme.colors.getContrastText(shown.color!)}>
                    {formattedValueToString(shown)}
                  </text>
                )}
              </svg>
            );
          })}
        </g>
      ))}
      {[0.1, 0.3, 0.5, 0.7, 0.9]
        .map((share) => from + share * (to - from))
        .map((at) => (
          <text key={at} x={x(at)} y={height - 10} textAnchor="middle">
            {dateTimeFormat(at, { format: 'HH:mm' })}
          </text>
        ))}
    </svg>
  );
}

function plugin(component: ComponentType<PanelProps<any>>, customSettings: string[]) {
  return new PanelPlugin<any, any>(component).useFieldConfig({
    standardOptions: { [FieldConfigProperty.Color]: { defaultValue: { mode: FieldColorModeId.Thresholds } } },
    useCustomConfig: (builder) => customSettings.forEach((path) => builder.addCustomEditor(setting(path))),
  });
}

/** The types whose title says that they are drawn by this program. */
export const SKETCHED = ['state-timeline'];

export function registerPanels(): void {
  const ofTables = ['align', 'cellOptions', 'filterable', 'hideFrom', 'inspect', 'minWidth', 'width', 'wrapText'];
  const ofGraphs = [
    'drawStyle',
    'fillOpacity',
    'lineInterpolation',
    'lineStyle',
    'lineWidth',
    'pointSize',
    'showPoints',
  ];
  const ofAxes = ['axisSoftMax', 'axisSoftMin', 'scaleDistribution', 'stacking', 'thresholdsStyle'];
  const plugins = {
    table: plugin(Table, ofTables).setNoPadding().setMigrationHandler(migrateTable),
    stat: plugin(Stat, []).setNoPadding(),
    timeseries: plugin(Graph, [...ofGraphs, ...ofAxes]),
    'state-timeline': plugin(Timeline, ['fillOpacity', 'lineWidth']),
  };
  Object.entries(plugins).forEach(([pluginId, plugin]) => sceneUtils.registerRuntimePanelPlugin({ pluginId, plugin }));
}

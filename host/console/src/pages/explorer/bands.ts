import uPlot from 'uplot';
import { isUsable } from '../../ui/Badge';
import { valueText } from '../../ui/format';
import { secondsOf } from './points';
import { MAX_SERIES } from './series';
import type { Run } from './traces';

/** Draws each state as a labelled band, and nothing while the value was bad or stale. */
export function drawBands(chart: uPlot, runs: Run[], colour: (name: string) => string, font: string): void {
  const { ctx, bbox } = chart;
  const pixel = uPlot.pxRatio;
  const states = [...new Set(runs.filter(isKnown).map(({ value }) => valueText(value)))].sort();
  const xOf = (seconds: number) =>
    Math.min(bbox.left + bbox.width, Math.max(bbox.left, chart.valToPos(seconds, 'x', true)));
  ctx.save();
  ctx.font = font.replace(/^[\d.]+/, (size) => String(Number(size) * pixel));
  ctx.textAlign = 'left';
  ctx.textBaseline = 'middle';
  runs.forEach((run, index) => {
    if (!isKnown(run) && !run.mixed) return;
    const next = runs[index + 1];
    const left = xOf(secondsOf(run.time));
    const width = Math.max(pixel, xOf(next ? secondsOf(next.time) : Date.now() / 1000) - left);
    const label = run.mixed ? 'changing' : valueText(run.value);
    const off = run.mixed || run.value === false;
    ctx.fillStyle = colour(off ? '--line-strong' : `--series-${states.indexOf(label) % MAX_SERIES}`);
    ctx.globalAlpha = run.mixed ? 0.9 : 0.3;
    ctx.fillRect(left, bbox.top, width, bbox.height);
    ctx.globalAlpha = 1;
    ctx.fillRect(left, bbox.top + bbox.height - 2 * pixel, width, 2 * pixel);
    if (ctx.measureText(label).width + 12 * pixel < width) {
      ctx.fillStyle = colour('--text');
      ctx.fillText(label, left + 6 * pixel, bbox.top + bbox.height / 2);
    }
  });
  ctx.restore();
}

function isKnown({ value, quality }: Run): boolean {
  return value !== null && isUsable(quality);
}

import { expect, test } from '@playwright/test';
import { secondsOf, withGaps } from '../../src/pages/explorer/points';

function breaksIn(...seconds: number[]) {
  const points = seconds.map((second) => ({ time: new Date(second * 1000).toISOString(), value: 1 }));
  const [times, values] = withGaps(points, 1);
  return times.filter((_, index) => values[index] === null);
}

test('a line breaks where a series fell silent, and not where it only changed its pace', () => {
  expect(breaksIn(0, 1, 2, 3, 103, 104, 105)).toEqual([53]);
  expect(breaksIn(0, 1, 2, 3, 103, 203, 204, 205, 206)).toEqual([53, 153]);
  expect(breaksIn(0, 30, 60, 90, 120, ...Array.from({ length: 100 }, (_, index) => 121 + index))).toEqual([]);
  expect(breaksIn(0, 1000)).toEqual([]);
});

test('a time keeps its microseconds', () => {
  expect(secondsOf('1970-01-01T00:00:01.000250Z')).toBe(1.00025);
});

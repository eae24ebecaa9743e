import { expect, test } from 'vitest'
import { aSession } from './fixtures'
import { formatCount, formatSeconds } from './format'
import { gauges } from './gauges'

test.each([
  [39, 50, true, 'calm'],
  [40, 50, true, 'amber'],
  [50, 50, true, 'tripped'],
  [70, 50, false, 'amber'],
  [70, 0, true, 'calm'],
])('%i changes of %i, guarded %s, is %s', (used, limit, guarded, level) => {
  const session = aSession({ guarded })
  session.exposure.mutations = used
  session.limits.mutations = limit
  expect(gauges(session, 0)[1]?.level).toBe(level)
})

test('the clock runs from clock_from, and never backwards', () => {
  const clock_from = '2026-01-02T10:00:00.123456789Z'
  const session = aSession({ clock_from, exposure: { wall_clock_sec: 58, mutations: 0, tokens: 0 } })
  expect(gauges(session, Date.parse(clock_from) + 7500)[0]?.used).toBe('1m05s')
  expect(gauges(session, Date.parse(clock_from) - 7500)[0]?.used).toBe('58s')
})

test('readings are short, and never round up to a limit', () => {
  expect([0, 60, 3599, 3660, 7200].map(formatSeconds)).toEqual(['0s', '1m', '59m59s', '1h01m', '2h'])
  expect([50, 12_345, 999_999, 1_000_000].map(formatCount)).toEqual(['50', '12.3k', '999k', '1M'])
})

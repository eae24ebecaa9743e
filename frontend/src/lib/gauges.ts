import { formatCount, formatSeconds } from './format'
import type { Session } from './types'

export interface Gauge {
  label: string
  used: string
  /** Absent when the gauge is off. */
  limit?: string
  fraction: number
  level: 'calm' | 'amber' | 'tripped'
}

const amberFrom = 0.8

export const gaugeLabels = ['Time', 'File changes', 'Tokens'] as const

/** A session's gauges at a moment. Only a guarded session trips; any other stays amber. */
export function gauges({ exposure, limits, clock_from, guarded }: Session, now: number): Gauge[] {
  const gauge = (label: string, used: number, limit: number, format: (n: number) => string): Gauge => {
    const fraction = limit > 0 ? Math.min(used / limit, 1) : 0
    const level = guarded && fraction === 1 ? 'tripped' : fraction >= amberFrom ? 'amber' : 'calm'
    return { label, used: format(used), limit: limit > 0 ? format(limit) : undefined, fraction, level }
  }
  const running = clock_from ? Math.max(Math.floor((now - Date.parse(clock_from)) / 1000), 0) : 0
  const [time, changes, tokens] = gaugeLabels
  return [
    gauge(time, exposure.wall_clock_sec + running, limits.wall_clock_sec, formatSeconds),
    gauge(changes, exposure.mutations, limits.mutations, formatCount),
    gauge(tokens, exposure.tokens, limits.tokens, formatCount),
  ]
}

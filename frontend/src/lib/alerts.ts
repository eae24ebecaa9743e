import type { Alert } from './types'

export const shelves = ['alarms', 'completed', 'acknowledged'] as const
export type Shelf = (typeof shelves)[number]

export const isReview = (alert: Alert) => alert.kind === 'review'

/** Acknowledging a review only silences it: it is open until it is decided. */
const isOpen = (alert: Alert) => !alert.resolved && (!alert.acked || isReview(alert))

/** Sorts alerts, which come newest first, into the three lists. Reviews lead, in the order they came. */
export function shelve(alerts: Alert[]): Record<Shelf, Alert[]> {
  const open = alerts.filter(isOpen)
  return {
    alarms: [...open.filter(isReview).reverse(), ...open.filter((a) => a.severity === 'alarm' && !isReview(a))],
    completed: open.filter((a) => a.severity === 'notice'),
    acknowledged: alerts.filter((a) => !isOpen(a)),
  }
}

export type Tone = 'red' | 'amber' | 'green' | 'blue' | 'grey'

/** The page's first line. A degraded watch never reads as all being well. */
export function headline({ alarms, completed }: Record<Shelf, Alert[]>, problems: number): { text: string; tone: Tone } {
  if (alarms.length > 0) return { text: alarms.length === 1 ? '1 alarm needs you' : `${alarms.length} alarms need you`, tone: 'red' }
  if (problems > 0) return { text: 'The watch is degraded', tone: 'amber' }
  if (completed.length > 0) return { text: `${completed.length} completed`, tone: 'green' }
  return { text: 'All quiet', tone: 'grey' }
}

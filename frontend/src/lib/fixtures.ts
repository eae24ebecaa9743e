// Values for tests to start from.
import type { Alert, Session, Snapshot, State } from './types'

export const aSession = (fields: Partial<Session> = {}): Session => ({
  id: 'cart',
  agent: 'opencode',
  dir: '/code/shop',
  title: 'Fix the cart',
  state: 'working',
  slow: false,
  guarded: true,
  exposure: { wall_clock_sec: 0, mutations: 0, tokens: 0 },
  limits: { wall_clock_sec: 7200, mutations: 50, tokens: 1_000_000 },
  summary: 'Working',
  ...fields,
})

export const anAlert = (fields: Partial<Alert> = {}): Alert => ({
  id: 1,
  session_id: 'cart',
  time: '2026-01-02T10:00:00Z',
  kind: 'interrupted',
  severity: 'alarm',
  message: 'The provider failed',
  acked: false,
  resolved: false,
  title: 'Fix the cart',
  dir: '/code/shop',
  ...fields,
})

let serial = 0

export const aSnapshot = (state: Partial<State> = {}, fields: Partial<Snapshot> = {}): Snapshot => ({
  serial: ++serial,
  state: { connected: true, status: { muted: false, sources: null, problems: null }, sessions: null, alerts: null, ...state },
  starting: false,
  start_failure: '',
  visit: { serial: 0, review_id: 0, refusal: '' },
  ...fields,
})

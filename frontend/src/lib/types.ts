// The JSON that the Go side sends, as far as the page reads it.
// A Go test, TestPageTypesMatchTheJSON, keeps these in step.

export type SessionState = 'idle' | 'working' | 'waiting' | 'stalled' | 'paused' | 'interrupted' | 'completed' | 'aborted' | 'unknown'
export type Severity = 'alarm' | 'notice' | 'log'
export type ChangeKind = 'created' | 'modified' | 'deleted' | 'renamed'
export type Verb = 'open' | 'open_review' | 'ack' | 'ack_all' | 'approve' | 'stop_agent' | 'mute' | 'unmute' | 'start' | 'quit'

export interface Exposure {
  wall_clock_sec: number
  mutations: number
  tokens: number
}

export interface Change {
  path: string
  kind: ChangeKind
  from?: string
  outside?: boolean
}

export interface Session {
  id: string
  agent: string
  dir: string
  title: string
  state: SessionState
  slow: boolean
  guarded: boolean
  exposure: Exposure
  limits: Exposure
  clock_from?: string
  summary: string
  review_id?: number
  changes?: Change[]
  more_changes?: number
  warnings?: string[]
}

export interface Alert {
  id: number
  session_id: string
  time: string
  kind: string
  severity: Severity
  message: string
  acked: boolean
  resolved: boolean
  title: string
  dir: string
}

export interface Source {
  agent: string
  path: string
  problem?: string
}

export interface Status {
  muted: boolean
  muted_until?: string
  sources: Source[] | null
  problems: string[] | null
}

export interface State {
  connected: boolean
  status: Status
  sessions: Session[] | null
  alerts: Alert[] | null
}

export interface Visit {
  serial: number
  review_id: number
  refusal: string
}

export interface Snapshot {
  serial: number
  state: State
  starting: boolean
  start_failure: string
  visit: Visit
}

export interface Action {
  verb: Verb
  event_id?: number
  session_id?: string
  seconds?: number
}

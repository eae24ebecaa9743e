import { fireEvent, render, screen } from '@testing-library/svelte'
import { flushSync } from 'svelte'
import { afterEach, expect, test, vi } from 'vitest'
import App from './App.svelte'
import { anAlert, aSession, aSnapshot } from './lib/fixtures'
import type { Transport } from './lib/transport'
import type { Snapshot } from './lib/types'

function open(first: Snapshot) {
  const follow = vi.fn<Transport['follow']>(() => vi.fn())
  const act = vi.fn<Transport['act']>(() => Promise.resolve())
  render(App, { transport: { follow, act } })
  const send = (snapshot: Snapshot) => flushSync(() => follow.mock.lastCall?.[0](snapshot))
  send(first)
  return { send, act }
}

const button = (name: string | RegExp) => screen.getByRole('button', { name })
const heading = () => screen.getByRole('heading', { level: 1 }).textContent
const page = () => document.body.textContent
const review = anAlert({ id: 7, kind: 'review', acked: true })

afterEach(() => vi.useRealTimers())

test('alerts are counted by list, and a review that was put off is still an alarm', async () => {
  const notice = anAlert({ id: 2, severity: 'notice', kind: 'completed' })
  const { act } = open(aSnapshot({ alerts: [review, anAlert({ id: 3, acked: true }), notice, anAlert()] }))
  expect(heading()).toBe('2 alarms need you')
  expect([/^Alarms/, /^Completed/, /^Acknowledged/].map((name) => button(name).lastElementChild?.textContent)).toEqual(['2', '1', '1'])
  await fireEvent.click(button('Acknowledge'))
  expect(act).toHaveBeenCalledExactlyOnceWith({ verb: 'ack', event_id: 1, session_id: 'cart' })
})

test('a new alarm comes into view, and a snapshot that arrives late is dropped', async () => {
  const early = aSnapshot()
  const { send } = open(early)
  await fireEvent.click(button(/^Acknowledged/))
  send(aSnapshot({ alerts: [anAlert()] }))
  send(early)
  expect(page()).toContain('The provider failed')
})

test('a degraded watch never says that all is quiet', () => {
  open(aSnapshot({ status: { muted: false, sources: null, problems: ['The store is corrupt'] } }))
  expect(heading()).toBe('The watch is degraded')
  expect(screen.getByRole('alert').textContent).toContain('The store is corrupt')
})

test('with the daemon away it says why and offers to start it', async () => {
  const { act } = open(aSnapshot({ connected: false }, { start_failure: 'config.yaml: bad value' }))
  expect(page()).toContain('config.yaml: bad value')
  await fireEvent.click(button('Start watching'))
  expect(act).toHaveBeenCalledExactlyOnceWith({ verb: 'start' })
})

test('a review lists its changes, shows a refusal and closes once it is decided', async () => {
  const sessions = [aSession({ changes: [{ path: 'a\u202e.go', kind: 'modified', outside: true }], more_changes: 3 })]
  const visit = { serial: 1, review_id: 7, refusal: '' }
  const { act, send } = open(aSnapshot({ sessions, alerts: [review] }, { visit }))
  expect(screen.getByRole('list', { name: 'Changed files' }).textContent).toMatch(/modified\s*a\uFFFD\.go\s*outside change\s*and 3 more/)
  expect(document.activeElement?.tagName).toBe('H1')

  act.mockRejectedValueOnce('that review was already answered')
  await fireEvent.click(button('Approve'))
  expect(act).toHaveBeenCalledExactlyOnceWith({ verb: 'approve', event_id: 7, session_id: 'cart' })
  expect((await screen.findByRole('alert')).textContent).toContain('already answered')

  send(aSnapshot({ sessions, alerts: [{ ...review, id: 8 }, { ...review, resolved: true }] }, { visit }))
  expect(heading()).toBe('1 alarm needs you')
})

test('no shortcut, and no second click of a double click, decides a review', async () => {
  const { act } = open(aSnapshot({ sessions: [aSession()], alerts: [review] }))
  await fireEvent.click(button('Approve'), { detail: 2 })
  for (const code of [...'ABCDEFGHIJKLMNOPQRSTUVWXYZ'].map((letter) => `Key${letter}`).concat('Enter', 'Space')) {
    for (const held of [{}, { altKey: true }, { altKey: true, shiftKey: true }]) await fireEvent.keyDown(window, { code, ...held })
  }
  expect(act.mock.calls.map(([action]) => action.verb)).toEqual(['ack_all', 'mute', 'open_review'])
})

test('text from an agent stays text', () => {
  const title = '<img src=x onerror=alert(1)> Vec<T>'
  open(aSnapshot({ sessions: [aSession({ title, summary: title, warnings: [title] })], alerts: [anAlert({ title, message: title })] }))
  expect(screen.getAllByText(title, { exact: false })).toHaveLength(5)
  expect(document.querySelector('img')).toBeNull()
})

test('the clock ticks only while a session runs', async () => {
  vi.useFakeTimers()
  const { send } = open(aSnapshot({ sessions: [aSession({ clock_from: new Date().toISOString() })] }))
  await vi.advanceTimersByTimeAsync(3000)
  expect(screen.getByRole('meter', { name: 'Time' }).getAttribute('aria-valuetext')).toBe('3s of 2h')
  send(aSnapshot({ sessions: [aSession()] }))
  await vi.advanceTimersByTimeAsync(0)
  expect(vi.getTimerCount()).toBe(0)
})

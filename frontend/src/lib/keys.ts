import { isReview, shelves } from './alerts'
import type { Watch } from './watch.svelte'

/**
 * Runs the shortcut for a key, if it has one. Each needs Alt, because the window can
 * come up under someone's typing, and none approves or stops an agent.
 */
export function press(watch: Watch, key: KeyboardEvent) {
  if (key.key === 'Escape') {
    watch.refusal = ''
    watch.closeReview()
  }
  if (!key.altKey || key.ctrlKey || key.metaKey || key.repeat) return
  const shortcut = shortcuts(watch)[(key.shiftKey ? 'Shift+' : '') + key.code]
  if (!shortcut) return
  key.preventDefault()
  shortcut()
}

function shortcuts(watch: Watch): Record<string, () => unknown> {
  const { alarms, completed } = watch.alerts
  const top = [...alarms, ...completed].find((a) => !isReview(a))
  const review = alarms.find(isReview)
  return {
    KeyA: () => top && watch.answer(top, 'ack'),
    'Shift+KeyA': () => watch.act({ verb: 'ack_all' }),
    KeyR: () => review && watch.answer(review, 'open_review'),
    KeyM: () => watch.act(watch.snapshot?.state.status.muted ? { verb: 'unmute' } : { verb: 'mute', seconds: 3600 }),
    ...Object.fromEntries(shelves.map((shelf, i) => [`Digit${i + 1}`, () => (watch.shelf = shelf)])),
  }
}

import { createContext } from 'svelte'
import { type Shelf, shelve } from './alerts'
import type { Transport } from './transport'
import type { Action, Alert, Snapshot, Verb } from './types'

/** Watch is the latest snapshot, where the user is in the page, and the way to act. */
export class Watch {
  snapshot = $state.raw<Snapshot>()
  /** Why the last action was refused. */
  refusal = $state('')
  #reviewId = $state(0)
  #chosenShelf = $state<Shelf>()
  readonly #transport: Transport

  readonly sessions = $derived(this.snapshot?.state.sessions ?? [])
  readonly problems = $derived(this.snapshot?.state.status.problems ?? [])
  readonly alerts = $derived(shelve(this.snapshot?.state.alerts ?? []))

  constructor(transport: Transport) {
    this.#transport = transport
  }

  /** The review that is open in the page, for as long as it is undecided. */
  get review() {
    const alert = this.alerts.alarms.find((a) => a.id === this.#reviewId)
    const session = this.sessions.find((s) => s.id === alert?.session_id)
    return alert && session && { alert, session }
  }

  closeReview() {
    this.#reviewId = 0
  }

  /** The list of alerts in view: the user's choice until a new alarm comes, else the most urgent. */
  get shelf(): Shelf {
    const { alarms, completed } = this.alerts
    return this.#chosenShelf ?? (alarms.length === 0 && completed.length > 0 ? 'completed' : 'alarms')
  }

  set shelf(shelf: Shelf) {
    this.#chosenShelf = shelf
  }

  /** Follows the Go side until the function that it returns is called. */
  follow() {
    return this.#transport.follow((next) => this.#receive(next))
  }

  #receive(next: Snapshot) {
    const last = this.snapshot
    if (last && next.serial <= last.serial) return
    const known = this.alerts.alarms.map((a) => a.id)
    this.snapshot = next
    if (this.alerts.alarms.some((a) => !known.includes(a.id))) this.#chosenShelf = undefined
    if (next.visit.serial !== last?.visit.serial) {
      this.#reviewId = next.visit.review_id
      this.refusal = next.visit.refusal
    }
  }

  async act(action: Action) {
    this.refusal = ''
    try {
      await this.#transport.act(action)
    } catch (reason) {
      this.refusal = reason instanceof Error ? reason.message : String(reason)
    }
  }

  answer(alert: Alert, verb: Verb) {
    return this.act({ verb, event_id: alert.id, session_id: alert.session_id })
  }
}

export const [useWatch, provideWatch] = createContext<Watch>()

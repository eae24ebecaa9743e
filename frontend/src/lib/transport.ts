// The one module that knows how the page reaches the Go side.
import type { Action, Snapshot } from './types'

export interface Transport {
  /** Passes on the current snapshot and each later one, in any order. Returns how to stop. */
  follow(receive: (snapshot: Snapshot) => void): () => void
  /** Rejects with the reason if the action is refused. */
  act(action: Action): Promise<void>
}

declare global {
  interface Window {
    go: { main: { App: { Snapshot(): Promise<Snapshot>; Do(action: Action): Promise<void> } } }
    runtime: { EventsOn(name: 'snapshot', receive: (snapshot: Snapshot) => void): () => void }
  }
}

export const wails: Transport = {
  follow(receive) {
    const stop = window.runtime.EventsOn('snapshot', receive)
    void window.go.main.App.Snapshot().then(receive)
    return stop
  },
  act: (action) => window.go.main.App.Do(action),
}

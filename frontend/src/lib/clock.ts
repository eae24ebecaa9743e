import { createSubscriber } from 'svelte/reactivity'

const subscribe = createSubscriber((tick) => {
  let timer: ReturnType<typeof setInterval> | undefined
  const follow = () => {
    clearInterval(timer)
    if (!document.hidden) timer = setInterval(tick, 1000)
  }
  follow()
  document.addEventListener('visibilitychange', follow)
  return () => {
    clearInterval(timer)
    document.removeEventListener('visibilitychange', follow)
  }
})

/** The time, which ticks only while something on a visible page reads it. */
export function now(): number {
  subscribe()
  return Date.now()
}

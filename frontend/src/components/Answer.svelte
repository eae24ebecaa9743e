<script lang="ts" module>
  const looks = {
    ack: { label: 'Acknowledge', style: '' },
    open_review: { label: 'Open review', style: '' },
    approve: { label: 'Approve', style: 'primary' },
    stop_agent: { label: 'Stop agent', style: 'danger' },
  }
</script>

<script lang="ts">
  import type { Alert } from '../lib/types'
  import { useWatch } from '../lib/watch.svelte'

  const { alert, verb }: { alert: Alert; verb: keyof typeof looks } = $props()
  const watch = useWatch()
  let busy = $state(false)

  async function answer(click: MouseEvent) {
    // The second click of a double click lands on the row that has moved up.
    if (click.detail > 1) return
    busy = true
    await watch.answer(alert, verb)
    busy = false
  }
</script>

<button class={looks[verb].style} disabled={busy} onclick={answer}>{looks[verb].label}</button>

<script lang="ts">
  import { formatMoment, formatSeconds } from '../lib/format'
  import type { Status } from '../lib/types'
  import { useWatch } from '../lib/watch.svelte'
  import Icon from './Icon.svelte'

  const { status }: { status: Status } = $props()
  const watch = useWatch()
  const lengths = [15 * 60, 3600, 8 * 3600]
</script>

<div role="group" aria-label="Mute">
  <Icon name="moon" />
  {#if status.muted}
    <p>Muted{status.muted_until ? ` until ${formatMoment(status.muted_until)}` : ''}</p>
    <button onclick={() => watch.act({ verb: 'unmute' })}>Unmute</button>
  {:else}
    <p>Mute</p>
    {#each lengths as seconds (seconds)}
      <button aria-label="Mute for {formatSeconds(seconds)}" onclick={() => watch.act({ verb: 'mute', seconds })}>
        {formatSeconds(seconds)}
      </button>
    {/each}
  {/if}
</div>

<style>
  div {
    display: flex;
    align-items: center;
    gap: 5px;
    color: var(--muted);
  }

  p {
    margin-right: 4px;
  }

  button {
    padding: 3px 9px;
    color: var(--ink);
  }
</style>

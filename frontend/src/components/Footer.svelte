<script lang="ts">
  import type { Source } from '../lib/types'
  import { useWatch } from '../lib/watch.svelte'

  const { sources }: { sources: Source[] } = $props()
  const watch = useWatch()
  const degraded = $derived(watch.problems.length > 0)
  const agents = $derived([...new Set(sources.filter((s) => !s.problem).map((s) => s.agent))].join(', '))
  const keys = { 'Alt+A': 'acknowledge', 'Alt+R': 'review', 'Alt+M': 'mute', 'Alt+1–3': 'lists' }
</script>

<footer class="muted">
  <p class="pulse" data-tone={degraded ? 'amber' : 'green'}>{degraded ? 'Watching in part' : 'Watching'}{agents && ` · ${agents}`}</p>
  {#each Object.entries(keys) as [key, does] (key)}<p class="key"><kbd>{key}</kbd> {does}</p>{/each}
</footer>

<style>
  footer {
    display: flex;
    align-items: baseline;
    gap: 16px;
    padding: 7px var(--gutter);
    border-top: 1px solid var(--line);
    font-size: 11px;
  }

  .pulse {
    flex: 1;
  }

  .pulse::before {
    content: '';
    display: inline-block;
    width: 7px;
    height: 7px;
    margin-right: 7px;
    border-radius: 50%;
    background: var(--tone);
  }

  kbd {
    padding: 1px 5px;
    border-radius: 4px;
    background: var(--sunken);
    font: inherit;
  }

  @media (max-width: 720px) {
    .key {
      display: none;
    }
  }
</style>

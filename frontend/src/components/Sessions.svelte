<script lang="ts">
  import { gaugeLabels } from '../lib/gauges'
  import type { Source } from '../lib/types'
  import { useWatch } from '../lib/watch.svelte'
  import SessionRow from './SessionRow.svelte'
  import Welcome from './Welcome.svelte'

  const { sources }: { sources: Source[] } = $props()
  const watch = useWatch()
</script>

<section aria-label="Sessions">
  {#if watch.sessions.length === 0}
    <Welcome {sources} />
  {:else}
    <div class="heading">
      <h2>Sessions <span class="tag" data-tone="grey">{watch.sessions.length}</span></h2>
      <div class="columns muted" aria-hidden="true">
        {#each gaugeLabels as label (label)}<span>{label}</span>{/each}
      </div>
    </div>
    <ul class="panel rows">
      {#each watch.sessions as session (session.id)}<SessionRow {session} />{/each}
    </ul>
  {/if}
</section>

<style>
  section {
    --columns: minmax(0, 1fr) 350px;
  }

  .heading {
    display: grid;
    grid-template-columns: var(--columns);
    align-items: baseline;
    gap: 8px 24px;
    padding: 0 17px 8px 13px;
  }

  .tag {
    margin-left: 3px;
    font-weight: normal;
  }

  .columns {
    display: grid;
    grid-template-columns: repeat(3, 1fr);
    gap: 16px;
    font-size: 12px;
  }

  @media (max-width: 720px) {
    section {
      --columns: minmax(0, 1fr);
    }
  }
</style>

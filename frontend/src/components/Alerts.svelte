<script lang="ts">
  import { type Shelf, shelves } from '../lib/alerts'
  import { useWatch } from '../lib/watch.svelte'
  import AlertRow from './AlertRow.svelte'

  const watch = useWatch()
  const words = {
    alarms: { label: 'Alarms', tone: 'red', empty: 'No open alarms.' },
    completed: { label: 'Completed', tone: 'green', empty: 'Long turns that end well appear here.' },
    acknowledged: { label: 'Acknowledged', tone: 'grey', empty: 'Alerts that were acknowledged or have resolved appear here.' },
  }
  const count = (shelf: Shelf) => watch.alerts[shelf].length
  const anyUnacked = $derived([...watch.alerts.alarms, ...watch.alerts.completed].some((a) => !a.acked))
</script>

<section aria-label="Alerts">
  <div class="bar">
    {#each shelves as shelf (shelf)}
      <button class="quiet" aria-pressed={watch.shelf === shelf} onclick={() => (watch.shelf = shelf)}>
        {words[shelf].label}
        <span class="tag" data-tone={count(shelf) > 0 ? words[shelf].tone : 'grey'}>{count(shelf)}</span>
      </button>
    {/each}
    {#if anyUnacked}
      <button class="quiet all" onclick={() => watch.act({ verb: 'ack_all' })}>Acknowledge all</button>
    {/if}
  </div>
  <ul class="panel rows">
    {#each watch.alerts[watch.shelf] as alert (alert.id)}
      <AlertRow {alert} settled={watch.shelf === 'acknowledged'} />
    {:else}
      <li class="empty muted"><p>{words[watch.shelf].empty}</p></li>
    {/each}
  </ul>
</section>

<style>
  .bar {
    display: flex;
    flex-wrap: wrap;
    gap: 2px;
    margin-bottom: 8px;
  }

  .bar button[aria-pressed='true'] {
    border-color: var(--line);
    background: var(--panel);
    color: var(--ink);
  }

  .tag {
    margin-left: 3px;
  }

  .all {
    margin-left: auto;
  }

  .empty {
    padding: 21px 16px;
  }
</style>

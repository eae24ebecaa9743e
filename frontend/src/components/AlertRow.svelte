<script lang="ts">
  import { isReview } from '../lib/alerts'
  import { folderName, formatMoment, plain } from '../lib/format'
  import type { Alert } from '../lib/types'
  import Answer from './Answer.svelte'
  import Icon from './Icon.svelte'

  const { alert, settled }: { alert: Alert; settled: boolean } = $props()
  const good = $derived(alert.severity === 'notice')
</script>

<li data-tone={settled ? 'grey' : good ? 'green' : 'red'} class={{ settled }}>
  <Icon name={good ? 'done' : isReview(alert) ? 'paused' : alert.kind === 'waiting' ? 'question' : 'alarm'} size={18} />
  <div class="words">
    <div class="first">
      <h3 class="clip">{plain(alert.title || alert.session_id)}</h3>
      <p class="muted clip" title={plain(alert.dir)}>{folderName(alert.dir)} · {formatMoment(alert.time)}</p>
    </div>
    <p class="wrap">{plain(alert.message)}</p>
  </div>
  <div class="answers">
    {#if settled}
      <span class="tag">{alert.resolved ? 'Resolved' : 'Acknowledged'}</span>
    {:else if isReview(alert)}
      <Answer {alert} verb="open_review" />
      <Answer {alert} verb="approve" />
    {:else}
      <Answer {alert} verb="ack" />
    {/if}
  </div>
</li>

<style>
  li {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 8px 12px;
    padding: 11px 16px;
  }

  li:not(.settled) {
    background: color-mix(in srgb, var(--tone) 4%, transparent);
  }

  .words {
    flex: 1 1 260px;
    min-width: 0;
  }

  .first,
  .answers {
    display: flex;
    gap: 8px;
  }

  .first p {
    flex: none;
    max-width: 45%;
  }

  .answers {
    margin-left: auto;
  }
</style>

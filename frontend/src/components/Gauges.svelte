<script lang="ts">
  import { now } from '../lib/clock'
  import { gauges } from '../lib/gauges'
  import type { Session } from '../lib/types'

  const { session, large = false }: { session: Session; large?: boolean } = $props()
</script>

<div class={['gauges', { large }]}>
  {#each gauges(session, session.clock_from ? now() : 0) as { label, used, limit, fraction, level } (label)}
    <div class={[level, { panel: large }]}>
      {#if large}<p class="muted">{label}</p>{/if}
      <p class="clip"><span class="used">{used}</span> <span class="muted">{limit ? `/ ${limit}` : large ? 'no limit' : ''}</span></p>
      <div
        class="track"
        role="meter"
        aria-label={label}
        aria-valuenow={Math.round(fraction * 100)}
        aria-valuetext={limit ? `${used} of ${limit}` : `${used}, no limit`}
      >
        <div style:width="{fraction * 100}%"></div>
      </div>
    </div>
  {/each}
</div>

<style>
  .gauges {
    display: grid;
    grid-template-columns: repeat(3, minmax(0, 1fr));
    gap: 16px;
    font-size: 12px;
  }

  .amber {
    --fill: var(--amber-fill);
    color: var(--amber);
  }

  .tripped {
    --fill: var(--red);
    color: var(--red);
  }

  :not(.calm) > p > .used {
    font-weight: 600;
  }

  .track {
    height: 4px;
    margin-top: 5px;
    border-radius: 3px;
    background: var(--sunken);
    overflow: hidden;
  }

  .track div {
    height: 100%;
    background: var(--fill);
  }

  .large {
    gap: 12px;
    font-size: inherit;
  }

  .large > div {
    padding: 12px 16px 16px;
  }

  .large .used {
    font-size: 22px;
  }

  .large .track {
    height: 6px;
  }
</style>

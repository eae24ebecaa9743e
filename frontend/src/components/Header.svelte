<script lang="ts">
  import { headline } from '../lib/alerts'
  import type { Status } from '../lib/types'
  import { useWatch } from '../lib/watch.svelte'
  import Icon from './Icon.svelte'
  import Mute from './Mute.svelte'

  const { status }: { status: Status } = $props()
  const watch = useWatch()
  const { text, tone } = $derived(headline(watch.alerts, watch.problems.length))
  const icons = { red: 'alarm', amber: 'warning', green: 'done', blue: 'working', grey: 'working' } as const
  const working = $derived(watch.sessions.filter((s) => s.state === 'working').length)
</script>

<header>
  <span class="mark" data-tone={tone}><Icon name={icons[tone]} size={22} /></span>
  <div class="words">
    <h1 aria-live="polite">{text}</h1>
    <p class="muted">{working === 0 ? 'No agent is' : working === 1 ? '1 agent is' : `${working} agents are`} at work</p>
  </div>
  <Mute {status} />
</header>

<style>
  header {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 14px;
  }

  .mark {
    display: flex;
    padding: 11px;
    border-radius: 12px;
    background: color-mix(in srgb, var(--tone) 13%, transparent);
  }

  .words {
    flex: 1;
    white-space: nowrap;
  }
</style>

<script lang="ts" module>
  import type { Tone } from '../lib/alerts'
  import type { Session, SessionState } from '../lib/types'
  import Icon, { type IconName } from './Icon.svelte'

  const looks: Record<SessionState, { icon: IconName; tone: Tone }> = {
    idle: { icon: 'idle', tone: 'grey' },
    working: { icon: 'working', tone: 'blue' },
    waiting: { icon: 'question', tone: 'red' },
    stalled: { icon: 'alarm', tone: 'red' },
    paused: { icon: 'paused', tone: 'red' },
    interrupted: { icon: 'alarm', tone: 'red' },
    completed: { icon: 'done', tone: 'green' },
    aborted: { icon: 'stopped', tone: 'grey' },
    unknown: { icon: 'question', tone: 'amber' },
  }
</script>

<script lang="ts">
  import { folderName, plain } from '../lib/format'
  import Gauges from './Gauges.svelte'
  import Warnings from './Warnings.svelte'

  const { session }: { session: Session } = $props()
  // A newer daemon may know more states.
  const { icon, tone } = $derived(looks[session.state] ?? looks.unknown)
  const facts = $derived([folderName(session.dir), session.agent, session.guarded && 'guarded'].filter(Boolean).join(' · '))
  const detail = $derived.by(() => {
    const { state, summary, slow } = session
    const rest = summary.toLowerCase().startsWith(state) ? summary.slice(state.length) : ` · ${summary}`
    return plain(rest) + (slow ? ' · slow' : '')
  })
</script>

<li>
  <div class="about" data-tone={tone}>
    <Icon name={icon} size={18} />
    <div class="words">
      <div class="line">
        <h3 class="clip" title={plain(session.title)}>{plain(session.title || session.id)}</h3>
        <p class="facts muted clip" title={plain(session.dir)}>{facts}</p>
      </div>
      <p class="summary muted clip" title={plain(session.summary)}><span class="state">{session.state}</span>{detail}</p>
      <Warnings {session} />
    </div>
  </div>
  <Gauges {session} />
</li>

<style>
  li {
    display: grid;
    grid-template-columns: var(--columns);
    align-items: center;
    gap: 8px 24px;
    padding: 10px 16px;
  }

  .about {
    display: flex;
    align-items: center;
    gap: 12px;
  }

  .words {
    flex: 1;
    min-width: 0;
  }

  .line {
    display: flex;
    gap: 8px;
  }

  h3 {
    font-weight: 500;
  }

  .facts {
    flex: none;
    max-width: 50%;
  }

  .state {
    color: var(--tone);
  }

  .summary::first-letter {
    text-transform: uppercase;
  }
</style>

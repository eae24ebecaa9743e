<script lang="ts">
  import { plain } from '../lib/format'
  import type { Alert, Session } from '../lib/types'
  import { useWatch } from '../lib/watch.svelte'
  import Answer from './Answer.svelte'
  import Changes from './Changes.svelte'
  import Gauges from './Gauges.svelte'
  import Icon from './Icon.svelte'
  import Warnings from './Warnings.svelte'

  const { alert, session }: { alert: Alert; session: Session } = $props()
  const watch = useWatch()
</script>

<header>
  <button class="quiet back" onclick={() => watch.closeReview()}><Icon name="back" size={13} />All sessions</button>
  <!-- The focus starts here, so that a stray key finds no button under it. -->
  <h1 class="wrap" tabindex="-1" {@attach (heading) => heading.focus()}>{plain(session.title || session.id)}</h1>
  <p class="reason wrap">{plain(alert.message)}</p>
  <p class="muted wrap"><code>{plain(session.dir)}</code></p>
  <Warnings {session} />
</header>
<Gauges {session} large />
<Changes changes={session.changes ?? []} unlisted={session.more_changes ?? 0} />
<div class="answers">
  <p class="muted">Approving resets the gauges and lets the agent go on. Stopping leaves the files as they are.</p>
  <Answer {alert} verb="stop_agent" />
  <Answer {alert} verb="approve" />
</div>

<style>
  header {
    display: grid;
    gap: 2px;
  }

  .back {
    display: flex;
    justify-self: start;
    align-items: center;
    gap: 4px;
    margin: -8px 0 4px -12px;
    padding-left: 8px;
  }

  h1 {
    outline: none;
  }

  .reason {
    color: var(--red);
  }

  .answers {
    display: flex;
    align-items: center;
    gap: 8px;
  }

  .answers p {
    flex: 1;
  }
</style>

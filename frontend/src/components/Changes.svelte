<script lang="ts">
  import type { Tone } from '../lib/alerts'
  import { plain } from '../lib/format'
  import type { Change, ChangeKind } from '../lib/types'

  const { changes, unlisted }: { changes: Change[]; unlisted: number } = $props()
  const tones: Record<ChangeKind, Tone> = { created: 'green', modified: 'blue', deleted: 'red', renamed: 'grey' }
</script>

<section>
  <h2>Changed files <span class="tag" data-tone="grey">{changes.length + unlisted}</span></h2>
  <!-- svelte-ignore a11y_no_noninteractive_tabindex (it scrolls, so the keyboard must reach it) -->
  <ul class="panel rows" tabindex="0" aria-label="Changed files">
    {#each changes as change, i (i)}
      <li>
        <p class="kind" data-tone={tones[change.kind]}>{change.kind}</p>
        <p class="path wrap"><code>{change.from ? `${plain(change.from)} → ` : ''}{plain(change.path)}</code></p>
        {#if change.outside}
          <p class="tag" data-tone="amber" title="Made while the agent was doing nothing, so not counted">outside change</p>
        {/if}
      </li>
    {:else}
      <li><p class="muted">No files have changed.</p></li>
    {/each}
    {#if unlisted > 0}<li><p class="muted">and {unlisted} more</p></li>{/if}
  </ul>
</section>

<style>
  section {
    display: flex;
    flex: 1 1 0;
    flex-direction: column;
    gap: 8px;
    min-height: 140px;
  }

  h2 .tag {
    margin-left: 3px;
    font-weight: normal;
  }

  ul {
    overflow-y: auto;
  }

  li {
    display: flex;
    align-items: baseline;
    gap: 12px;
    padding: 7px 16px;
  }

  .kind {
    flex: 0 0 62px;
    color: var(--tone);
    font-size: 12px;
  }

  .path {
    flex: 1;
  }
</style>

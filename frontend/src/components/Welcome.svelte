<script lang="ts">
  import { plain } from '../lib/format'
  import type { Source } from '../lib/types'

  const { sources }: { sources: Source[] } = $props()
</script>

<div class="panel rows">
  <div>
    <h2>No sessions yet</h2>
    <p class="muted">Use OpenCode, Claude Code, Codex, Gemini CLI or Qwen Code as you always do. Their sessions appear here by themselves, and you hear at once if one fails.</p>
    {#each sources as source (source.path)}
      <p class="source">
        <span class="tag" data-tone={source.problem ? 'amber' : 'green'}>{source.problem ? 'Cannot read' : 'Reading'} {source.agent}</span>
        <code class="muted wrap">{plain(source.path)}</code>
      </p>
    {:else}
      <p class="muted">No agent’s store has been found so far. One is picked up as soon as it appears.</p>
    {/each}
  </div>
  <div>
    <h2>Set limits for an agent</h2>
    <p class="muted">Start it, or any command, under guard. At a limit it is frozen until you have seen what it changed.</p>
    <p><code class="command">dogwatch run --max-mutations 20 -- opencode</code></p>
  </div>
</div>

<style>
  .panel > div {
    display: grid;
    gap: 6px;
    padding: 20px;
  }

  h2 {
    font-size: 14px;
  }

  .source {
    margin-top: 4px;
  }

  .command {
    display: inline-block;
    margin-top: 4px;
    padding: 8px 12px;
    border-radius: 7px;
    background: var(--sunken);
    -webkit-user-select: all;
    user-select: all;
  }
</style>

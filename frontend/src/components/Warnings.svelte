<script lang="ts">
  import { plain } from '../lib/format'
  import type { Session } from '../lib/types'
  import Icon from './Icon.svelte'

  const { session }: { session: Session } = $props()
</script>

{#each session.warnings ?? [] as warning, i (i)}
  <p class="wrap" data-tone="amber"><Icon name="warning" size={13} />{plain(warning)}</p>
{/each}

<style>
  p {
    display: flex;
    align-items: center;
    gap: 6px;
    margin-top: 2px;
    color: var(--tone);
    font-size: 12px;
  }
</style>

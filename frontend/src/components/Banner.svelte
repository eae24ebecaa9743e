<script lang="ts">
  import type { Snippet } from 'svelte'
  import { plain } from '../lib/format'
  import Icon from './Icon.svelte'

  const { tone, title, lines, children }: { tone: 'red' | 'amber'; title: string; lines: string[]; children?: Snippet } = $props()
</script>

<div class="banner" role="alert" data-tone={tone}>
  <Icon name="warning" size={18} />
  <div class="wrap">
    <h2>{title}</h2>
    {#each lines as line, i (i)}<p>{plain(line)}</p>{/each}
  </div>
  {@render children?.()}
</div>

<style>
  .banner {
    display: grid;
    grid-template-columns: auto 1fr auto;
    align-items: start;
    gap: 12px;
    padding: 12px 16px;
    border: 1px solid color-mix(in srgb, var(--tone) 35%, transparent);
    border-radius: 10px;
    background: color-mix(in srgb, var(--tone) 8%, var(--panel));
    text-align: left;
  }
</style>

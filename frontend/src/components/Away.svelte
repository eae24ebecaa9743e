<script lang="ts">
  import { useWatch } from '../lib/watch.svelte'
  import Banner from './Banner.svelte'
  import Icon from './Icon.svelte'

  const { starting, failure }: { starting: boolean; failure: string } = $props()
  const watch = useWatch()
</script>

<div class="away">
  {#if starting}
    <p class="muted" role="status">Starting the watch…</p>
  {:else}
    <span data-tone="grey"><Icon name="away" size={44} /></span>
    <h1>Not watching</h1>
    <p class="muted">The daemon is not running, so no alarm will be raised. This window reconnects by itself when it is back.</p>
    {#if failure}<Banner tone="red" title="It could not be started" lines={failure.split(/\r?\n/)} />{/if}
    <button class="primary" onclick={() => watch.act({ verb: 'start' })}>Start watching</button>
  {/if}
</div>

<style>
  .away {
    display: grid;
    justify-items: center;
    gap: 12px;
    max-width: 460px;
    margin: auto;
    text-align: center;
  }
</style>

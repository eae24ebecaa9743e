<script lang="ts">
  import { onMount, untrack } from 'svelte'
  import Alerts from './components/Alerts.svelte'
  import Away from './components/Away.svelte'
  import Banner from './components/Banner.svelte'
  import Footer from './components/Footer.svelte'
  import Header from './components/Header.svelte'
  import Review from './components/Review.svelte'
  import Sessions from './components/Sessions.svelte'
  import { press } from './lib/keys'
  import type { Transport } from './lib/transport'
  import { provideWatch, Watch } from './lib/watch.svelte'

  const { transport }: { transport: Transport } = $props()
  const watch = provideWatch(new Watch(untrack(() => transport)))
  onMount(() => watch.follow())

  const snapshot = $derived(watch.snapshot)
  const review = $derived(watch.review)
</script>

<svelte:window onkeydown={(key) => press(watch, key)} />

<div class="app">
  <main>
    {#if watch.refusal}
      <Banner tone="red" title="That was not done" lines={[watch.refusal]}>
        <button onclick={() => (watch.refusal = '')}>Dismiss</button>
      </Banner>
    {/if}
    {#if snapshot?.state.connected}
      {#if !review}
        <Header status={snapshot.state.status} />
      {/if}
      {#if snapshot.start_failure}
        <Banner tone="amber" title="The watch is running, but starting it again failed" lines={[snapshot.start_failure]}>
          <button onclick={() => watch.act({ verb: 'start' })}>Try again</button>
        </Banner>
      {/if}
      {#if watch.problems.length > 0}
        <Banner tone="amber" title="Dogwatch may miss something" lines={watch.problems} />
      {/if}
      {#if review}
        {#key review.alert.id}<Review {...review} />{/key}
      {:else}
        <Alerts />
        <Sessions sources={snapshot.state.status.sources ?? []} />
      {/if}
    {:else if snapshot}
      <Away starting={snapshot.starting} failure={snapshot.start_failure} />
    {/if}
  </main>
  {#if snapshot?.state.connected}
    <Footer sources={snapshot.state.status.sources ?? []} />
  {/if}
</div>

<style>
  .app {
    display: grid;
    grid-template: 1fr auto / minmax(0, 1fr);
    height: 100vh;
  }

  main {
    display: flex;
    flex-direction: column;
    gap: 20px;
    padding: var(--gutter) max(var(--gutter), (100% - 1100px) / 2);
    overflow-y: auto;
  }
</style>

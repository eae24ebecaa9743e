<script lang="ts" module>
  const circle = 'M8 1.75a6.25 6.25 0 1 0 0 12.5a6.25 6.25 0 0 0 0-12.5z'
  const paths = {
    alarm: 'M4 2h8a2 2 0 0 1 2 2v8a2 2 0 0 1-2 2H4a2 2 0 0 1-2-2V4a2 2 0 0 1 2-2zM8 5v3.5M8 11v.01',
    warning: 'M8 2l6.5 11.5h-13zM8 6.5v2.75M8 11.4v.01',
    done: circle + 'M5.4 8.2l1.8 1.8l3.4-3.8',
    paused: circle + 'M6.5 5.8v4.4M9.5 5.8v4.4',
    working: 'M1.5 8h3l2-5l3 10l2-5h3',
    question: circle + 'M6.3 6.4a1.75 1.75 0 1 1 2.4 1.7c-.5.2-.7.5-.7.9M8 11.2v.01',
    stopped: circle + 'M6.3 6.3h3.4v3.4H6.3z',
    idle: circle,
    away: circle + 'M3.6 12.4l8.8-8.8',
    moon: 'M13.5 9.6A5.8 5.8 0 1 1 6.4 2.5a4.7 4.7 0 0 0 7.1 7.1z',
    back: 'M10 3L5 8l5 5',
  }
  export type IconName = keyof typeof paths
</script>

<script lang="ts">
  const { name, size = 16 }: { name: IconName; size?: number } = $props()
</script>

<svg viewBox="0 0 16 16" width={size} height={size} aria-hidden="true"><path d={paths[name]} /></svg>

<style>
  svg {
    flex: none;
    fill: none;
    stroke: var(--tone, currentColor);
    stroke-width: 1.4;
    stroke-linecap: round;
    stroke-linejoin: round;
  }
</style>

import { svelte } from '@sveltejs/vite-plugin-svelte'
import { svelteTesting } from '@testing-library/svelte/vite'
import { defineConfig } from 'vitest/config'

// A build empties dist, which Go must find something in; public/.gitkeep restores its marker.
export default defineConfig({
  plugins: [svelte(), svelteTesting()],
  test: { environment: 'happy-dom' },
})

import { mount } from 'svelte'
import App from './App.svelte'
import { wails } from './lib/transport'
import './theme.css'

mount(App, { target: document.body, props: { transport: wails } })

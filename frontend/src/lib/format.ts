/** A length of time in its two largest units. */
export function formatSeconds(seconds: number): string {
  const pair = (total: number, major: string, minor: string) =>
    `${Math.floor(total / 60)}${major}` + (total % 60 ? `${String(total % 60).padStart(2, '0')}${minor}` : '')
  if (seconds < 60) return `${seconds}s`
  return seconds < 3600 ? pair(seconds, 'm', 's') : pair(Math.floor(seconds / 60), 'h', 'm')
}

const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3, roundingMode: 'trunc' })

/** Rounds down, so that a gauge never reads as full before it is. */
export const formatCount = (count: number) => compact.format(count).replace('K', 'k')

/** The time of day, with the date unless it is today's. */
export function formatMoment(moment: string, now = new Date()): string {
  const date = new Date(moment)
  const day = date.toDateString() === now.toDateString() ? {} : ({ month: 'short', day: 'numeric' } as const)
  return date.toLocaleString('en', { ...day, hour: '2-digit', minute: '2-digit', hourCycle: 'h23' })
}

/** Shows the characters that would hide or reorder the text around them. */
export const plain = (text: string) => text.replace(/[\p{Cc}\p{Bidi_Control}]/gu, '\uFFFD')

export const folderName = (dir: string) => plain(dir.split(/[\\/]/).findLast(Boolean) ?? dir)

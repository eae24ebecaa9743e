package session

import (
	"strings"
	"unicode"

	"github.com/charmbracelet/x/ansi"
)

// Plain makes text from an agent or a user safe to show on one line: no escape
// codes, no control characters and no marks that reorder what surrounds it.
func Plain(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r) && r != '\u3000':
			return ' '
		case unicode.IsControl(r), unicode.Is(unicode.Bidi_Control, r):
			return -1
		}
		return r
	}, ansi.Strip(strings.ToValidUTF8(text, "\uFFFD")))
}

// Brief is Plain, trimmed and cut to at most the given number of characters.
func Brief(text string, most int) string {
	runes := []rune(strings.TrimSpace(Plain(text)))
	if len(runes) > most {
		runes = append(runes[:most-1], '…')
	}
	return string(runes)
}

// MaxTitle is the longest title that is kept.
const MaxTitle = 200

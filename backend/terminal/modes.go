package terminal

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// Private modes that a program may leave on, by xterm's numbers. All start off but the last two.
var (
	altScreens   = []int{47, 1047, 1049}
	trackedModes = append([]int{1, 9, 1000, 1002, 1003, 1004, 1005, 1006, 1015, 1016, 2004, 2026, 2027, 2031, 2048, 7, 25}, altScreens...)
	onAtFirst    = []int{7, 25}
)

// modes follows what a program has switched in the user's terminal. One that
// is killed cannot switch it back.
type modes struct {
	parser   *ansi.Parser
	switched map[int]bool
	// keyboards counts the entries pushed on the kitty keyboard stack.
	keyboards       int
	modifyOtherKeys bool
	styled          bool
}

func newModes() *modes {
	m := &modes{parser: ansi.NewParser(), switched: map[int]bool{}}
	m.parser.SetHandler(ansi.Handler{HandleCsi: m.handle})
	return m
}

func (m *modes) observe(output []byte) {
	for _, b := range output {
		m.parser.Advance(b)
	}
}

func (m *modes) handle(cmd ansi.Cmd, params ansi.Params) {
	first, _, _ := params.Param(0, 0)
	switch [2]byte{cmd.Prefix(), cmd.Final()} {
	case [2]byte{'?', 'h'}, [2]byte{'?', 'l'}:
		params.ForEach(0, func(_, mode int, _ bool) {
			if slices.Contains(trackedModes, mode) {
				m.switched[mode] = (cmd.Final() == 'h') != slices.Contains(onAtFirst, mode)
			}
		})
	case [2]byte{'>', 'u'}:
		m.keyboards++
	case [2]byte{'<', 'u'}:
		m.keyboards = max(m.keyboards-max(first, 1), 0)
	case [2]byte{'>', 'm'}:
		level, _, _ := params.Param(1, 0)
		m.modifyOtherKeys = first == 4 && level > 0
	case [2]byte{0, 'm'}:
		m.styled = first != 0 || len(params) > 1
	}
}

func (m *modes) fullScreen() bool {
	return slices.ContainsFunc(altScreens, func(mode int) bool { return m.switched[mode] })
}

// reset returns the codes that undo what is still switched.
func (m *modes) reset() string {
	var codes strings.Builder
	if m.keyboards > 0 { // first, as each screen has its own stack
		fmt.Fprintf(&codes, "\x1b[<%du", m.keyboards)
	}
	if m.modifyOtherKeys {
		codes.WriteString("\x1b[>4m")
	}
	for _, mode := range slices.Sorted(maps.Keys(m.switched)) {
		if m.switched[mode] && slices.Contains(onAtFirst, mode) {
			fmt.Fprintf(&codes, "\x1b[?%dh", mode)
		} else if m.switched[mode] {
			fmt.Fprintf(&codes, "\x1b[?%dl", mode)
		}
	}
	if m.styled {
		codes.WriteString(ansi.ResetStyle)
	}
	return codes.String()
}

// banner returns a notice as the terminal should get it: over the top lines of
// a full screen, and otherwise on a line of its own.
func (m *modes) banner(notice string, size Size) string {
	if !m.fullScreen() || size.Cols == 0 {
		return "\r\n" + notice + "\r\n"
	}
	const endFrame, reverse = "\x1b[?2026l", "\x1b[0;1;7m" // it may be frozen in mid-frame
	var banner strings.Builder
	for row, line := range strings.Split(ansi.Wrap(notice, size.Cols, ""), "\n") {
		banner.WriteString(ansi.CursorPosition(1, row+1) + line + strings.Repeat(" ", max(size.Cols-ansi.StringWidth(line), 0)))
	}
	return endFrame + ansi.SaveCursor + reverse + banner.String() + ansi.RestoreCursor
}

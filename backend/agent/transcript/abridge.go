package transcript

import "bytes"

const (
	// A string of over longString bytes is cut to about keptOfString, which is
	// enough for any path, title or error that is shown.
	longString   = 512
	keptOfString = 256
)

// abridge appends a line of JSON to out with its long strings cut short. Most
// of a transcript is tools' output, which this passes over at the speed of a
// search for quotes, where a parser would look at each byte, and more than once.
// A line whose quotes do not pair up stays invalid.
func abridge(out, line []byte) []byte {
	copied := 0
	for at := 0; at < len(line); at++ {
		if line[at] != '"' {
			continue
		}
		opening := at
		if at = closingQuote(line, opening); at < 0 {
			break
		}
		if at-opening > longString {
			cut := opening + keptOfString
			// Not inside an escape, of which the longest is \uXXXX.
			if escape := bytes.IndexByte(line[cut-5:cut], '\\'); escape >= 0 {
				for cut += escape - 5; line[cut-1] == '\\'; {
					cut--
				}
			}
			out, copied = append(out, line[copied:cut]...), at
		}
	}
	return append(out, line[copied:]...)
}

func closingQuote(line []byte, opening int) int {
	for at := opening; ; {
		next := bytes.IndexByte(line[at+1:], '"')
		if next < 0 {
			return -1
		}
		at += 1 + next
		run := at
		for line[run-1] == '\\' {
			run--
		}
		if (at-run)%2 == 0 {
			return at
		}
	}
}

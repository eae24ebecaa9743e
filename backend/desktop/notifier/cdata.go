//go:build !linux

package notifier

import "strings"

// insideCDATA keeps text from ending the XML section that a Windows toast
// holds it in, by way of a space that has no width.
func insideCDATA(text string) string { return strings.ReplaceAll(text, "]]>", "]]\u200b>") }

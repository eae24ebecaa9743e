package cli

import (
	"time"

	"dogwatch/backend/config"
)

// timeFlag is a moment, as config.ParseTime reads it.
type timeFlag struct{ *time.Time }

func (f timeFlag) String() string { return "" }
func (f timeFlag) Type() string   { return "time" }

func (f timeFlag) Set(text string) (err error) {
	*f.Time, err = config.ParseTime(text, time.Now())
	return err
}

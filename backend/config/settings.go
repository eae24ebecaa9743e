package config

import (
	"fmt"
	"strconv"
	"time"

	"dogwatch/backend/session"
)

// Setting is one thing that the file, the environment or a flag can set.
type Setting struct {
	Key     string // its path in the file
	Env     string
	Flag    string // empty if it has none
	Usage   string
	initial string
	// shared is set for what the daemon applies to all sessions.
	shared bool
	// apply checks the text, stores it and returns it in its plain form.
	apply func(c *Config, text string) (string, error)
}

// Settings lists every setting.
var Settings = []Setting{
	{
		Key: "thresholds.wall_clock_sec", Env: "DOGWATCH_MAX_TIME", Flag: "max-time", initial: "7200",
		Usage: "freeze after working for this `duration`; 0 is off",
		apply: func(c *Config, text string) (string, error) {
			length, err := ParseDuration(text)
			c.Limits.WallClockSec = int64((length + time.Second - 1) / time.Second)
			return strconv.FormatInt(c.Limits.WallClockSec, 10), err
		},
	},
	{
		Key: "thresholds.mutations", Env: "DOGWATCH_MAX_MUTATIONS", Flag: "max-mutations", initial: "50",
		Usage: "freeze at this `count` of file changes; 0 is off",
		apply: count(func(c *Config) *int64 { return &c.Limits.Mutations }),
	},
	{
		Key: "thresholds.tokens", Env: "DOGWATCH_MAX_TOKENS", Flag: "max-tokens", initial: "1M",
		Usage: "freeze at this `count` of tokens; 0 is off",
		apply: count(func(c *Config) *int64 { return &c.Limits.Tokens }),
	},
	{
		Key: "alerts.repeat", Env: "DOGWATCH_REPEAT", initial: "30s", shared: true,
		apply: duration(func(c *Config) *time.Duration { return &c.Timing.Repeat }, time.Second),
	},
	{
		Key: "alerts.long_turn", Env: "DOGWATCH_LONG_TURN", initial: "60s", shared: true,
		apply: duration(func(c *Config) *time.Duration { return &c.Timing.LongTurn }, 0),
	},
	{
		Key: "alerts.bell", Env: "DOGWATCH_BELL", initial: "on",
		apply: func(c *Config, text string) (plain string, err error) {
			c.Bell, err = parseSwitch(text)
			return map[bool]string{true: "on", false: "off"}[c.Bell], err
		},
	},
	{
		Key: "alerts.bell_repeat", Env: "DOGWATCH_BELL_REPEAT", initial: "30s",
		apply: duration(func(c *Config) *time.Duration { return &c.BellRepeat }, time.Second),
	},
	{
		Key: "timeouts.soft", Env: "DOGWATCH_SOFT_TIMEOUT", initial: "300s", shared: true,
		apply: duration(func(c *Config) *time.Duration { return &c.Timing.Slow }, 0),
	},
	{
		Key: "timeouts.hard", Env: "DOGWATCH_HARD_TIMEOUT", initial: "900s", shared: true,
		apply: duration(func(c *Config) *time.Duration { return &c.Timing.Stall }, 0),
	},
}

// aliases are the variables of the tools that Dogwatch replaces. Our own override them.
var aliases = []struct{ env, key, unit string }{
	{"WATCHDOG_REPEAT_MS", "alerts.repeat", "ms"},
	{"WATCHDOG_ALERT_MS", "alerts.bell_repeat", "ms"},
	{"WATCHDOG_LONG_SESSION_MS", "alerts.long_turn", "ms"},
	{"WATCHDOG_BELL", "alerts.bell", ""},
}

func count(field func(*Config) *int64) func(*Config, string) (string, error) {
	return func(c *Config, text string) (plain string, err error) {
		*field(c), err = ParseCount(text)
		return strconv.FormatInt(*field(c), 10), err
	}
}

func duration(field func(*Config) *time.Duration, least time.Duration) func(*Config, string) (string, error) {
	return func(c *Config, text string) (plain string, err error) {
		length, err := ParseDuration(text)
		if err == nil && length < least {
			err = fmt.Errorf("%s is less than %s", text, least)
		}
		*field(c) = length
		if length%time.Second != 0 || length > time.Hour {
			return length.String(), err
		}
		return session.FormatSeconds(int64(length / time.Second)), err
	}
}

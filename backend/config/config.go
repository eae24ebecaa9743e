// Package config turns the config file, the environment and flags into one
// checked value that remembers where each part came from.
package config

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"time"

	"dogwatch/backend/session"
)

// Source says where a value came from. Each overrides those before it.
type Source string

// The sources.
const (
	FromDefault Source = "default"
	FromFile    Source = "file"
	FromEnv     Source = "environment"
	FromFlag    Source = "flag"
)

// Value is a setting's value in force.
type Value struct {
	Key    string `json:"key"`
	Value  string `json:"value"`
	Source Source `json:"source"`
	// Origin names the file and line, the variable or the flag.
	Origin string `json:"origin,omitempty"`
}

// Config is every setting, checked.
type Config struct {
	Limits session.Exposure
	Timing session.Timing
	// Bell and BellRepeat are for the views in a terminal.
	Bell       bool
	BellRepeat time.Duration
	// Values follows the order of Settings.
	Values []Value
}

// Default returns the config of a user who has set nothing.
func Default() Config {
	c := Config{Values: make([]Value, len(Settings))}
	for _, setting := range Settings {
		if err := c.Set(Value{Key: setting.Key, Value: setting.initial, Source: FromDefault}); err != nil {
			panic(err)
		}
	}
	return c
}

// Load reads the file, which need not exist unless required, and the environment.
func Load(file string, required bool, getenv func(string) string) (Config, error) {
	values, err := readFile(file)
	if err != nil && (required || !errors.Is(err, fs.ErrNotExist)) {
		return Config{}, err
	}
	for _, alias := range aliases {
		if text := getenv(alias.env); text != "" {
			values = append(values, Value{alias.key, text + alias.unit, FromEnv, alias.env})
		}
	}
	for _, setting := range Settings {
		if text := getenv(setting.Env); text != "" {
			values = append(values, Value{setting.Key, text, FromEnv, setting.Env})
		}
	}
	c := Default()
	return c, c.Set(values...)
}

// Set applies values in order. If one is wrong, it applies none.
func (c *Config) Set(values ...Value) error {
	next := *c
	next.Values = slices.Clone(c.Values)
	for _, value := range values {
		index := slices.IndexFunc(Settings, func(s Setting) bool { return s.Key == value.Key })
		if index < 0 {
			return fmt.Errorf("%s: unknown key %q; the keys are %s", value.Origin, value.Key, knownKeys())
		}
		plain, err := Settings[index].apply(&next, value.Value)
		if err != nil && value.Source == FromFile {
			return fmt.Errorf("%s: %s: %w", value.Origin, value.Key, err)
		} else if err != nil {
			return fmt.Errorf("%s: %w", value.Origin, err)
		}
		value.Value = plain
		next.Values[index] = value
	}
	*c = next
	return nil
}

// Shared returns the values that the daemon applies to all sessions and that
// came from one of the sources.
func (c *Config) Shared(sources ...Source) []Value {
	var shared []Value
	for i, value := range c.Values {
		if Settings[i].shared && slices.Contains(sources, value.Source) {
			shared = append(shared, value)
		}
	}
	return shared
}

func knownKeys() string {
	keys := make([]string, len(Settings))
	for i, setting := range Settings {
		keys[i] = setting.Key
	}
	return strings.Join(keys, ", ")
}

package config

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
)

const (
	maxCount = 1e15
	// MaxDuration is the longest duration that is accepted.
	MaxDuration = 100 * 365 * 24 * time.Hour
)

var errNegative = errors.New("must not be negative")

// Digits may be grouped as 1_000_000 or 1,000,000. One comma before three
// digits is a group too: a decimal comma before exactly three is not plausible.
var numberForm = regexp.MustCompile(`^[-+]?(\d{1,3}(,\d{3})+|\d+(_\d+)*)?(\.\d+)?([eE][-+]?\d+)?$`)

func parseNumber(text string) (float64, bool) {
	if !numberForm.MatchString(text) {
		return 0, false
	}
	number, err := strconv.ParseFloat(strings.NewReplacer("_", "", ",", "").Replace(text), 64)
	return number, err == nil
}

// ParseDuration reads a number of seconds, or Go's form such as 90s or 2h.
func ParseDuration(text string) (time.Duration, error) {
	text = strings.TrimSpace(text)
	var length float64
	if number, ok := parseNumber(text); ok {
		length = number * float64(time.Second)
	} else if parsed, err := time.ParseDuration(strings.ReplaceAll(text, " ", "")); err == nil {
		length = float64(parsed)
	} else {
		return 0, fmt.Errorf("%q is not a duration such as 90, 90s, 15m or 2h", text)
	}
	switch {
	case length < 0:
		return 0, fmt.Errorf("%s %w", text, errNegative)
	case length > float64(MaxDuration):
		return 0, fmt.Errorf("%s is longer than 100 years", text)
	}
	return time.Duration(math.Ceil(length)), nil
}

// ParseCount reads a whole number, which may end in k or M.
func ParseCount(text string) (int64, error) {
	text = strings.TrimSpace(text)
	digits, scale := text, 1.0
	if cut := strings.TrimRight(text, "kKmM"); len(cut) == len(text)-1 {
		digits, scale = strings.TrimSpace(cut), 1e6
		if strings.EqualFold(text[len(cut):], "k") {
			scale = 1e3
		}
	}
	number, ok := parseNumber(digits)
	number *= scale
	switch _, decimals, _ := strings.Cut(digits, "."); {
	case ok && scale == 1 && len(decimals) == 3 && !strings.ContainsAny(decimals, "eE"):
		return 0, fmt.Errorf("%q could be a decimal or thousands; write it without the dot", text)
	case !ok, math.Abs(number-math.Round(number)) > 1e-6, number > 0 && number < 0.5:
		return 0, fmt.Errorf("%q is not a whole number such as 50, 200k or 1.5M", text)
	case number < 0:
		return 0, fmt.Errorf("%s %w", text, errNegative)
	case number > maxCount:
		return 0, fmt.Errorf("%s is too large; 0 turns a limit off", text)
	}
	return int64(math.Round(number)), nil
}

func parseSwitch(text string) (bool, error) {
	switch strings.ToLower(strings.TrimSpace(text)) {
	case "on", "true", "yes", "1":
		return true, nil
	case "off", "false", "no", "0":
		return false, nil
	}
	return false, fmt.Errorf("%q is neither on nor off", text)
}

// ParseTime reads a moment: a time of day (the latest such), an ISO date or
// time, or a duration meaning that long ago.
func ParseTime(text string, now time.Time) (time.Time, error) {
	if ago, err := ParseDuration(text); err == nil {
		return now.Add(-ago), nil
	}
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04", time.DateTime, "2006-01-02 15:04", time.DateOnly} {
		if moment, err := time.ParseInLocation(layout, text, now.Location()); err == nil {
			return moment, nil
		}
	}
	for _, layout := range []string{"15:04", time.TimeOnly} {
		if clock, err := time.Parse(layout, text); err == nil {
			moment := time.Date(now.Year(), now.Month(), now.Day(), clock.Hour(), clock.Minute(), clock.Second(), 0, now.Location())
			if moment.After(now) {
				moment = moment.AddDate(0, 0, -1)
			}
			return moment, nil
		}
	}
	return time.Time{}, fmt.Errorf("%q is not a time such as 14:30, 2027-01-02T14:30:00Z or 10m", text)
}

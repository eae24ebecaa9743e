package agent

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"dogwatch/backend/session"
)

// ErrLocked marks a read that failed only because a writer holds the store.
var ErrLocked = errors.New("the store is locked by another program")

// lockPatience is how long a store may be unreadable before that is a problem.
const lockPatience = 2 * time.Second

// Scan reads every store once, and returns the conversations active since the
// given time, newest first, and the stores, each with its problem if it has one.
func (s Set) Scan(ctx context.Context, locations []Location, since time.Time) ([]session.Conversation, []Source) {
	conversations := []session.Conversation{}
	var sources []Source
	seen := map[string]bool{}
	for _, location := range locations {
		a, _ := s.Named(location.Agent)
		paths, err := location.stores()
		if err != nil {
			sources = append(sources, Source{a.Name, location.Dir, err.Error()})
		}
		for _, path := range paths {
			if seen[path] {
				continue
			}
			seen[path] = true
			delta, err := readOnce(ctx, a.Open(path, since))
			if sources = append(sources, Source{Agent: a.Name, Path: path}); err != nil {
				sources[len(sources)-1].Problem = err.Error()
			}
			conversations = append(conversations, delta.Changed...)
		}
	}
	// A copy of a store, such as a backup, must not count its sessions twice.
	slices.SortStableFunc(conversations, func(a, b session.Conversation) int { return b.UpdatedAt.Compare(a.UpdatedAt) })
	listed := map[string]bool{}
	conversations = slices.DeleteFunc(conversations, func(c session.Conversation) bool {
		repeated := listed[c.ID]
		listed[c.ID] = true
		return repeated || c.UpdatedAt.Before(since)
	})
	return doubt{}.admit(conversations, time.Now(), true), sources
}

func readOnce(ctx context.Context, reader Reader) (Delta, error) {
	defer reader.Close()
	for deadline := time.Now().Add(lockPatience); ; time.Sleep(50 * time.Millisecond) {
		if delta, err := readSafely(ctx, reader); !errors.Is(err, ErrLocked) || time.Now().After(deadline) {
			return delta, err
		}
	}
}

// readSafely keeps a store that breaks its reader from stopping the rest.
func readSafely(ctx context.Context, reader Reader) (delta Delta, err error) {
	defer func() {
		if failure := recover(); failure != nil {
			err = errors.Join(fmt.Errorf("the reader failed: %v", failure), reader.Close())
		}
	}()
	return reader.Read(ctx)
}

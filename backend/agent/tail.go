package agent

import (
	"context"
	"errors"
	"time"

	"dogwatch/backend/session"
)

const (
	// A file event can come before SQLite's commit is visible, and none comes
	// when it is. So after each event the store is looked at again, at gaps
	// that grow with the time since, until lookAgainFor has passed. A look
	// that finds nothing costs microseconds.
	lookAgainFor = 3 * time.Second
	leastGap     = time.Millisecond
	// restFactor times the length of a read passes before the next, so that an
	// agent that writes without pause cannot make us read without pause.
	restFactor = 2
	mostRest   = 20 * time.Millisecond
	// retryEvery is the pace for a store that fails, or that sends no events.
	retryEvery = 2 * time.Second
)

// tail keeps up with one store.
type tail struct {
	reader Reader
	report func(Delta, string) // with the store's problem, if it has one
	wake   chan struct{}
	flush  chan chan struct{}
	stop   context.CancelFunc
	done   chan struct{}

	doubt doubt
	// atStart is set until a store that was there before us has first been read.
	atStart      bool
	problem      string
	failingSince time.Time
}

// startTail reads a store until it is stopped. A store that has only just
// appeared is given time to be written before a failure is a problem.
func startTail(ctx context.Context, reader Reader, justAppeared bool, report func(Delta, string)) *tail {
	ctx, stop := context.WithCancel(ctx)
	t := &tail{
		reader: reader, report: report, stop: stop, doubt: doubt{}, atStart: !justAppeared,
		wake: make(chan struct{}, 1), flush: make(chan chan struct{}), done: make(chan struct{}),
	}
	if watcher, ok := reader.(Watcher); ok {
		watcher.Watch(t.poke)
	}
	go t.run(ctx, justAppeared)
	return t
}

func (t *tail) run(ctx context.Context, patient bool) {
	defer close(t.done)
	defer t.reader.Close()
	var flushed chan struct{}
	lastEvent := time.Now()
	for ctx.Err() == nil {
		began := time.Now()
		next := t.look(ctx, patient)
		patient = true
		if flushed != nil {
			close(flushed)
			flushed = nil
		}
		time.Sleep(min(restFactor*time.Since(began), mostRest))

		if quiet := time.Since(lastEvent); quiet < lookAgainFor {
			next = session.Earliest(next, time.Now().Add(max(quiet/3, leastGap)))
		}
		var timer <-chan time.Time
		if !next.IsZero() {
			timer = time.After(time.Until(next))
		}
		select {
		case <-t.wake:
			lastEvent = time.Now()
		case flushed = <-t.flush:
		case <-timer:
		case <-ctx.Done():
		}
	}
}

// look reads and reports what changed, and returns when to look again regardless of events.
func (t *tail) look(ctx context.Context, patient bool) time.Time {
	delta, err := readSafely(ctx, t.reader)
	if ctx.Err() != nil {
		return time.Time{}
	}
	now := time.Now()
	for _, id := range delta.Deleted {
		delete(t.doubt, id)
	}
	admitted := t.doubt.admit(delta.Changed, now, t.atStart)
	believed, next := t.doubt.release(now)
	delta.Changed = append(admitted, believed...) //nolint:gocritic // admitted is delta.Changed

	problem := ""
	if err == nil {
		t.atStart, t.failingSince = false, time.Time{}
	} else {
		if t.failingSince.IsZero() {
			t.failingSince = now
		}
		if t.problem != "" || now.Sub(t.failingSince) >= lockPatience || !patient && !errors.Is(err, ErrLocked) {
			problem = err.Error()
		}
		next = session.Earliest(next, now.Add(retryEvery))
	}
	if problem != t.problem || len(delta.Changed)+len(delta.Deleted) > 0 {
		t.problem = problem
		t.report(delta, problem)
	}
	return next
}

func (t *tail) poke() {
	select {
	case t.wake <- struct{}{}:
	default:
	}
}

// catchUp returns once all that the store held when it was called has been reported.
func (t *tail) catchUp(ctx context.Context) {
	flushed := make(chan struct{})
	select {
	case t.flush <- flushed:
	case <-t.done:
	case <-ctx.Done():
	}
	select {
	case <-flushed:
	case <-t.done:
	case <-ctx.Done():
	}
}

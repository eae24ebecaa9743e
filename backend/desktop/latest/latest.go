// Package latest shares a changing value between goroutines. A writer never
// waits for a reader, and a slow reader skips straight to the newest value.
package latest

import (
	"context"
	"iter"
	"sync"
)

// Value holds a T. Its zero value is ready to use.
type Value[T any] struct {
	mu      sync.Mutex
	value   T
	changed chan struct{}
}

// Get returns the value, and a channel that closes when it next changes.
func (v *Value[T]) Get() (T, <-chan struct{}) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.changed == nil {
		v.changed = make(chan struct{})
	}
	return v.value, v.changed
}

// Update changes the value.
func (v *Value[T]) Update(change func(*T)) {
	v.mu.Lock()
	defer v.mu.Unlock()
	change(&v.value)
	if v.changed != nil {
		close(v.changed)
		v.changed = nil
	}
}

// Set replaces the value.
func (v *Value[T]) Set(value T) { v.Update(func(old *T) { *old = value }) }

// Follow yields the value now and after it changes, until the context ends.
func (v *Value[T]) Follow(ctx context.Context) iter.Seq[T] {
	return func(yield func(T) bool) {
		for ctx.Err() == nil {
			value, changed := v.Get()
			if !yield(value) {
				return
			}
			select {
			case <-ctx.Done():
			case <-changed:
			}
		}
	}
}

//go:build linux

// Bench measures the production binary beside peers and physical floors in the
// same run, and fails if a target is missed. docs/performance.md gives the method.
package main

import (
	"fmt"
	"os"
	"runtime"
	"slices"
	"time"
)

func main() {
	fmt.Printf("%d cores, %s\n", runtime.NumCPU(), runtime.Version())
	missed := false
	for _, measure := range []func(*run){alarmLatency, freezeLatency, commands, atRest} {
		r := &run{}
		r.do(measure)
		missed = missed || r.missed
	}
	if missed {
		os.Exit(1)
	}
}

// run is one measurement. It stands in for testing.T, which the rig expects.
type run struct {
	cleanups []func()
	missed   bool
}

func (r *run) do(measure func(*run)) {
	defer func() {
		for _, cleanup := range slices.Backward(r.cleanups) {
			cleanup()
		}
	}()
	measure(r)
}

func (r *run) Helper()                           {}
func (r *run) Cleanup(cleanup func())            { r.cleanups = append(r.cleanups, cleanup) }
func (r *run) Fatalf(format string, args ...any) { panic(fmt.Sprintf(format, args...)) }

func (r *run) TempDir() string {
	dir, err := os.MkdirTemp("", "bench")
	r.check(err)
	r.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}

func (r *run) check(err error) {
	if err != nil {
		panic(err)
	}
}

func (r *run) target(words string, met bool) {
	verdict := "met"
	if !met {
		verdict, r.missed = "MISSED", true
	}
	fmt.Printf("  target: %s: %s\n", words, verdict)
}

type samples []time.Duration

// at returns a quantile by the nearest rank.
func (s samples) at(quantile float64) time.Duration {
	return slices.Sorted(slices.Values(s))[min(int(quantile*float64(len(s))), len(s)-1)]
}

func (s samples) ratioTo(other samples) float64 { return float64(s.at(0.5)) / float64(other.at(0.5)) }

func (s samples) print(label, remark string) {
	fmt.Printf("  %-46s median %8.2f ms   p99 %8.2f ms   n=%-4d %s\n", label, s.at(0.5).Seconds()*1e3, s.at(0.99).Seconds()*1e3, len(s), remark)
}

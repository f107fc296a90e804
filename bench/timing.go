package main

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/ncdserver/ncdserver/internal/testkit/rig"
)

// Work is repeated until it has taken enoughTime, or been run maxRuns times.
const (
	enoughTime = 700 * time.Millisecond
	maxRuns    = 7
)

func once(work func()) time.Duration {
	start := time.Now()
	work()
	return time.Since(start)
}

// median repeats a measurement.
func median(measure func() time.Duration) time.Duration {
	var runs []time.Duration
	for start := time.Now(); len(runs) == 0 || len(runs) < maxRuns && time.Since(start) < enoughTime; {
		runs = append(runs, measure())
	}
	return percentile(runs, 50)
}

func percentile(times []time.Duration, percent int) time.Duration {
	slices.Sort(times)
	return times[(len(times)-1)*percent/100]
}

func wall(work func()) time.Duration { return median(func() time.Duration { return once(work) }) }

// cpu returns the time that a server spends on all its cores, from reading a request to writing its answer.
func cpu(server *rig.Process, work func()) time.Duration {
	return median(func() time.Duration {
		before := server.CPU()
		work()
		return server.CPU() - before
	})
}

func ratio[Number ~int64 | ~float64](a, b Number) string {
	return fmt.Sprintf("%.3g×", float64(a)/float64(b))
}

func overhead(through, alone time.Duration) string {
	return fmt.Sprintf("%+.0f%%", 100*(through.Seconds()/alone.Seconds()-1))
}

func megabytes[Number int | int64 | float64](bytes Number) string {
	return fmt.Sprintf("%.0f MB", float64(bytes)/1e6)
}

// header starts a Markdown table, whose rows are printed as they are measured.
func header(cells ...any) {
	row(cells...)
	fmt.Println("|" + strings.Repeat("---|", len(cells)))
}

func row(cells ...any) {
	for _, cell := range cells {
		switch took, isTime := cell.(time.Duration); {
		case !isTime:
		case took < time.Second:
			cell = fmt.Sprintf("%.3g ms", took.Seconds()*1000)
		default:
			cell = fmt.Sprintf("%.3g s", took.Seconds())
		}
		fmt.Print("| ", cell, " ")
	}
	fmt.Println("|")
}

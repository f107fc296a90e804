package testkit

import "context"

// Countdown is a context that is cancelled once its Err has been called Allowed times.
type Countdown struct {
	context.Context
	Allowed int
	// Checks counts the calls of Err.
	Checks int
}

// CancelAfter returns a context that passes a number of checks for cancellation, and fails the rest.
func CancelAfter(ctx context.Context, checks int) *Countdown {
	return &Countdown{Context: ctx, Allowed: checks}
}

// Err implements context.Context.
func (c *Countdown) Err() error {
	c.Checks++
	if c.Checks > c.Allowed {
		return context.Canceled
	}
	return nil
}

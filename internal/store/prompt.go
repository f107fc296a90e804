package store

import (
	"context"

	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/riverdriver/riversqlite"
)

// promptDriver is River's driver for SQLite, whose listener looks for new work every 50 ms. This one also looks after
// each commit, and leaves the writer's one connection alone to do so.
type promptDriver struct {
	*riversqlite.Driver
	onReaders *riversqlite.Driver
	committed <-chan struct{}
}

func (d promptDriver) GetListener(params *riverdriver.GetListenenerParams) riverdriver.Listener {
	return promptListener{d.onReaders.GetListener(params), d.committed}
}

type promptListener struct {
	riverdriver.Listener
	committed <-chan struct{}
}

func (l promptListener) WaitForNotification(ctx context.Context) (*riverdriver.Notification, error) {
	for {
		wait, lookAgain := context.WithCancel(ctx)
		go func() {
			select {
			case <-l.committed:
				lookAgain()
			case <-wait.Done():
			}
		}()
		notification, err := l.Listener.WaitForNotification(wait)
		woken := wait.Err() != nil && ctx.Err() == nil
		if lookAgain(); err == nil || !woken {
			return notification, err
		}
	}
}

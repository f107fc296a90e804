package pool

import (
	"context"
	"errors"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/ncdserver/ncdserver/internal/fault"
)

const mebibyte = 1 << 20

func code(err error) string {
	if found, ok := errors.AsType[*fault.Error](err); ok {
		return found.Code
	}
	return ""
}

// sleep runs a request whose tasks each take a time, and returns how long it took in all.
func sleep(ctx context.Context, p *Pool, batch Batch, each time.Duration) (time.Duration, error) {
	ticket, start := p.Ticket(), time.Now()
	defer ticket.Close()
	err := ticket.Each(ctx, batch, func(ctx context.Context, _ int) error {
		select {
		case <-time.After(each):
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	})
	return time.Since(start), err
}

func background(ctx context.Context, p *Pool, batch Batch, each time.Duration) {
	go func() { _, _ = sleep(ctx, p, batch, each) }()
	synctest.Wait()
}

func TestOneRequestUsesTheCoresThatItHasMemoryFor(t *testing.T) {
	for scratch, want := range map[int64]time.Duration{
		0: 2 * time.Second, 40 * mebibyte: 4 * time.Second, 80 * mebibyte: 8 * time.Second,
	} {
		synctest.Test(t, func(t *testing.T) {
			p := New(Config{Workers: 4, MemoryBytes: 100 * mebibyte})
			took, err := sleep(t.Context(), p, Batch{Tasks: 8, Work: time.Minute, ScratchBytes: scratch}, time.Second)
			if err != nil || took != want || p.AdmittedBytes() != 0 {
				t.Errorf("scratch %d: took %v, want %v; error %v; %d bytes still held", scratch, took, want, err,
					p.AdmittedBytes())
			}
		})
	}
}

func TestShorterRequestsDoNotWaitBehindLongerOnes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := New(Config{Workers: 2, MemoryBytes: 100 * mebibyte, Queue: 4})
		background(t.Context(), p, Batch{Tasks: 9, Work: time.Hour, ScratchBytes: 43 * mebibyte}, time.Hour)
		for _, work := range []time.Duration{time.Millisecond, time.Second} {
			if took, err := sleep(t.Context(), p, Batch{Tasks: 1, Work: work, ScratchBytes: mebibyte},
				work); err != nil || took != work {
				t.Errorf("%v of work took %v: %v", work, took, err)
			}
		}
	})
}

func TestRequestsInALaneTakeTurns(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := New(Config{Workers: 1, Queue: 4})
		background(t.Context(), p, Batch{Tasks: 1000, Work: time.Hour}, time.Second)
		if took, err := sleep(t.Context(), p, Batch{Tasks: 3, Work: time.Minute}, time.Second); err != nil ||
			took != 6*time.Second {
			t.Errorf("took %v, want 6s: %v", took, err)
		}
	})
}

func TestTasksThatRunPastTheirTurnDoNotHoldUpTheirLane(t *testing.T) {
	for _, work := range []time.Duration{time.Millisecond, time.Second, time.Hour} {
		synctest.Test(t, func(t *testing.T) {
			p, batch := New(Config{Workers: 1, Queue: 64}), Batch{Tasks: 2, Work: work}
			for range 4 {
				background(t.Context(), p, batch, 24*time.Hour)
			}
			want := 4 * p.laneFor(work).turnLength
			if took, err := sleep(t.Context(), p, batch, 0); err != nil || took != want {
				t.Errorf("%v of work waited %v, want %v: %v", work, took, want, err)
			}
			for range 20 {
				background(t.Context(), p, batch, 24*time.Hour)
			}
			time.Sleep(time.Hour)
			if p.Busy() != 1+overtimePerWorker {
				t.Errorf("%d tasks run at once", p.Busy())
			}
		})
	}
}

func TestARequestThatItsOwnScratchSpaceLeavesNoRoomIsTooLarge(t *testing.T) {
	ticket := New(Config{Workers: 1, MemoryBytes: 100 * mebibyte}).Ticket()
	defer ticket.Close()
	err := ticket.Each(t.Context(), Batch{Tasks: 1, ScratchBytes: 50 * mebibyte}, func(context.Context, int) error {
		return ticket.TryReserve(50 * mebibyte)
	})
	if code(err) != "memory_limit" {
		t.Errorf("got %v, want memory_limit", err)
	}
}

func TestAPausedTaskHoldsNoSlot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := New(Config{Workers: 1})
		ticket := p.Ticket()
		defer ticket.Close()
		err := ticket.DoWithPauses(t.Context(), func(pause Pause) error {
			busy := p.Busy()
			return pause(func() error {
				took, err := sleep(t.Context(), p, Batch{Tasks: 1}, 0)
				if busy != 1 || took != 0 {
					t.Errorf("%d were busy, and another waited %v", busy, took)
				}
				return err
			})
		})
		if err != nil || p.Busy() != 0 {
			t.Errorf("%d are busy: %v", p.Busy(), err)
		}
	})
}

func TestAFullQueueIsBusyUntilARequestLeaves(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p, long := New(Config{Workers: 1, Queue: 1}), Batch{Tasks: 1, Work: time.Hour}
		background(t.Context(), p, long, time.Hour)
		queued, hangUp := context.WithCancel(t.Context())
		background(queued, p, long, time.Hour)
		if p.Busy() != 1 || p.Waiting() != 1 {
			t.Errorf("%d busy and %d waiting, want 1 and 1", p.Busy(), p.Waiting())
		}
		if _, err := sleep(t.Context(), p, long, 0); code(err) != "queue_full" {
			t.Errorf("got %v, want queue_full", err)
		}
		hangUp()
		synctest.Wait()
		if _, err := sleep(t.Context(), p, long, 0); err != nil {
			t.Error(err)
		}
	})
}

func TestAPanicFailsOneRequestAndStopsItsOtherTasks(t *testing.T) {
	p := New(Config{Workers: 2, MemoryBytes: mebibyte})
	ticket := p.Ticket()
	var started atomic.Int64
	err := ticket.Each(t.Context(), Batch{Tasks: 100, Work: time.Second, ScratchBytes: 10},
		func(ctx context.Context, task int) error {
			started.Add(1)
			if task == 1 {
				panic("broken codec")
			}
			<-ctx.Done()
			return nil
		})
	ticket.Close()
	if err == nil || !strings.Contains(err.Error(), "broken codec") || started.Load() > 2 {
		t.Errorf("%d tasks started; error %v", started.Load(), err)
	}
	if _, err := sleep(t.Context(), p, Batch{Tasks: 4, Work: time.Second}, 0); err != nil || p.Busy() != 0 ||
		p.AdmittedBytes() != 0 {
		t.Errorf("afterwards: %v, %d busy, %d bytes", err, p.Busy(), p.AdmittedBytes())
	}
}

func TestMemory(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, p := t.Context(), New(Config{Workers: 2, MemoryBytes: 80 * mebibyte, Queue: 4})
		first, second := p.Ticket(), p.Ticket()
		if err := first.Reserve(ctx, 71*mebibyte); code(err) != "memory_limit" {
			t.Errorf("more than one request may ever have: %v", err)
		}
		if err := errors.Join(first.Reserve(ctx, 30*mebibyte), second.Reserve(ctx, 30*mebibyte)); err != nil {
			t.Fatal(err)
		}
		if err := first.TryReserve(20 * mebibyte); code(err) != "memory_full" {
			t.Errorf("a claim must not wait: %v", err)
		}
		start := time.Now()
		if err := first.Reserve(ctx, 20*mebibyte); code(err) != "memory_full" || time.Since(start) != longestWait {
			t.Errorf("after %v: %v", time.Since(start), err)
		}

		granted := make(chan error)
		go func() { granted <- first.Reserve(ctx, 20*mebibyte) }()
		synctest.Wait()
		start = time.Now()
		if err := second.Reserve(ctx, 20*mebibyte); code(err) != "memory_full" || time.Since(start) != 0 {
			t.Errorf("where all would wait, one gives way at once: %v after %v", err, time.Since(start))
		}
		second.Close()
		if err := <-granted; err != nil || p.AdmittedBytes() != 50*mebibyte {
			t.Errorf("%d bytes held: %v", p.AdmittedBytes(), err)
		}
	})
}

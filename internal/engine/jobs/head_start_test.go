package jobs

import (
	"context"
	"sync/atomic"
	"testing"
	"time"

	"github.com/ncdserver/ncdserver/internal/engine/plan"
	"github.com/ncdserver/ncdserver/internal/fault"
	"github.com/ncdserver/ncdserver/internal/store"
	"github.com/ncdserver/ncdserver/internal/testkit"
	"github.com/ncdserver/ncdserver/internal/testkit/testdb"
)

// countLoads counts the plans that a node makes from stored tasks. It must come before the node has a job.
func (n node) countLoads() *atomic.Int64 {
	var loads atomic.Int64
	n.plans.mutex.Lock()
	defer n.plans.mutex.Unlock()
	n.plans.load = func(ctx context.Context, job *store.Job) (*plan.Plan, error) {
		loads.Add(1)
		return n.loadPlan(ctx, job)
	}
	return &loads
}

// awaitIdle returns once a node holds no memory.
func (n node) awaitIdle() {
	n.t.Helper()
	for deadline := time.Now().Add(time.Minute); n.config.Engine.Pool.AdmittedBytes() > 0; {
		if time.Now().After(deadline) {
			n.t.Fatalf("%d bytes are still held", n.config.Engine.Pool.AdmittedBytes())
		}
		time.Sleep(time.Millisecond)
	}
}

// keepPlans keeps a slow machine from closing a plan between two bundles.
func keepPlans(t *testing.T) {
	usual := planLinger
	planLinger = time.Hour
	t.Cleanup(func() { planLinger = usual })
}

func TestAServerPlansAndComputesItsOwnJobOnce(t *testing.T) {
	var rows atomic.Int64
	rig(t, cellTime, func(context.Context, []byte) error {
		rows.Add(1)
		return nil
	})
	keepPlans(t)
	testdb.Each(t, func(t *testing.T, where store.Config) {
		n := newNode(t, nodeConfig{store: where, workers: 2})
		n.atOncePatience = 0
		loads := n.countLoads()
		for _, items := range []int{4, 12} { // one bundle, and many
			request := newRequest("matrix", riggedCodec, texts(items, 2000))
			rows.Store(0)
			want := n.direct(request)
			directRows := rows.Swap(0)
			if n.result(n.submit(request).ID) != want || rows.Load() != directRows || loads.Load() > 0 {
				t.Errorf("%d items: %d rows for %d, and %d more plans", items, rows.Load(), directRows, loads.Load())
			}
			n.awaitIdle()
		}
	})
}

func TestAJobThatIsRefusedAfterItsHeadStartLeavesNothing(t *testing.T) {
	rig(t, cellTime, func(ctx context.Context, _ []byte) error {
		<-ctx.Done()
		return ctx.Err()
	})
	keepPlans(t)
	n := newNode(t, nodeConfig{store: store.Config{Folder: t.TempDir(), QuotaBytes: 200_000}, workers: 2})
	n.atOncePatience = 0
	_, err := n.trySubmit(Submission{Request: newRequest("matrix", riggedCodec, texts(4, 60_000))})
	testkit.WantFault(t, err, "quota_exceeded")
	n.awaitIdle()
	if n.usage() != 0 {
		t.Errorf("%d bytes are stored", n.usage())
	}
}

func TestAJobTooLargeBesideItsUploadIsPlannedAgain(t *testing.T) {
	var loads *atomic.Int64
	rig(t, cellTime, func(context.Context, []byte) error {
		if loads.Load() == 0 {
			return fault.Memory.Fault(fault.TooLarge, "memory_limit", "too much")
		}
		return nil
	})
	n := newNode(t, nodeConfig{store: store.Config{Folder: t.TempDir()}, workers: 2})
	loads = n.countLoads()
	request := newRequest("matrix", riggedCodec, texts(4, 2000))
	if n.result(n.submit(request).ID) != n.direct(request) {
		t.Error("the job differs from the direct call")
	}
	n.awaitIdle()
}

package plan

import (
	"context"

	"github.com/ncdserver/ncdserver/internal/analysis/distance"
	"github.com/ncdserver/ncdserver/internal/engine/object"
	"github.com/ncdserver/ncdserver/internal/engine/role"
	"github.com/ncdserver/ncdserver/internal/fault"
)

// Template returns the contents of the given inputs, end to end. Its Data is empty where there are none.
func (b *Builder) Template() (t distance.Template, err error) {
	if len(b.Inputs(role.Given)) == 0 {
		return t, nil
	}
	items, err := b.Load(b.Inputs(role.Given))
	if err != nil {
		return t, err
	}
	var bytes int64
	var digests []byte
	lasting := true
	for _, it := range items {
		bytes += int64(len(it.Data()))
		// A name may tell the language in which the content is read.
		digests = append(append(digests, it.Input.Digest[:]...), it.Input.Name...)
		lasting = lasting && it.Input.Lasting()
	}
	if limit := b.host.Limits.ObjectBytes; bytes > limit {
		return t, fault.ObjectSize.Fault(fault.TooLarge, "object_too_large",
			"the given inputs are over %s together, the limit for one object; send fewer", fault.Bytes(limit))
	}
	if err := b.Reserve(bytes); err != nil {
		return t, err
	}
	t.Data = make([]byte, 0, bytes)
	for _, it := range items {
		t.Data = append(t.Data, it.Data()...)
	}
	if lasting {
		t.ID = object.Sum(digests).String()
	}
	return t, nil
}

// ApplyTemplate gives a measure the task's template, unless there is none or the measure has it already.
// AddAnalysisTiles calls it.
func (b *Builder) ApplyTemplate(m *distance.Measure) error {
	if len(m.Template.Data) > 0 {
		return nil
	}
	t, err := b.Template()
	if err != nil || len(t.Data) == 0 {
		return err
	}
	cost := m.Codec.Cost(len(t.Data), len(t.Data))
	if err := b.Admit(cost.Time.Seconds()); err != nil {
		return err
	}
	if err := b.Reserve(cost.ObjectBytes + cost.ScratchBytes); err != nil {
		return err
	}
	return b.Do(cost.Time, func(ctx context.Context) error { return m.SetTemplate(ctx, t) })
}

package plan

import (
	"context"
	"time"

	"github.com/ncdserver/ncdserver/internal/engine/pool"
	"github.com/ncdserver/ncdserver/internal/input/prepare"
	"github.com/ncdserver/ncdserver/internal/options"
)

var prepareOption = options.Choice{
	Name: "prepare", Default: "auto", Choices: []string{"auto", "none"},
	Help: "auto compares contents, however they were packed or saved; none compares the bytes as sent.",
}

// PreparationOptions are taken by every computation.
var PreparationOptions = options.List{prepareOption}

// Preparation says how inputs become content. It is part of the cache's keys.
type Preparation struct {
	// AsSent leaves the bytes as they are.
	AsSent bool
}

func readPreparation(set options.Set) Preparation {
	return Preparation{AsSent: prepareOption.Get(set) == "none"}
}

func (p Preparation) apply(ctx context.Context, sent []byte, limits prepare.Limits) (prepare.Content, error) {
	if p.AsSent {
		return prepare.None(sent), nil
	}
	return prepare.Auto(ctx, sent, limits)
}

// ReadingWork estimates the time to prepare or split data. A few packed bytes can take seconds, so they never count as
// short work.
func ReadingWork(data []byte) time.Duration {
	const plainPerByte, packedPerByte = time.Nanosecond, 30 * time.Nanosecond
	if prepare.Packed(data) {
		return pool.ShortWork + time.Duration(len(data))*packedPerByte
	}
	return time.Duration(len(data)) * plainPerByte
}

//go:build !linux

package machine

import "time"

func setTimerSlack(time.Duration) {}

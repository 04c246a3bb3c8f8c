package shell

import "time"

// clock is a run's own time, which stands still in a pause, and its limit.
type clock struct {
	banked time.Duration
	since  time.Time // zero while it stands
	limit  time.Duration
	alarm  *time.Timer
}

func startClock(limit time.Duration, ring func()) *clock {
	return &clock{since: time.Now(), limit: limit, alarm: time.AfterFunc(limit, ring)}
}

func (c *clock) now() time.Duration {
	if c.since.IsZero() {
		return c.banked
	}
	return c.banked + time.Since(c.since)
}

func (c *clock) stop() {
	c.banked, c.since = c.now(), time.Time{}
	c.alarm.Stop()
}

func (c *clock) resume() {
	c.since = time.Now()
	c.alarm.Reset(c.limit - c.banked)
}

package commands

import (
	"context"
	"os"
	"runtime"
	"runtime/debug"
)

// footprint is what the soak judges. The heap is what outlives a collection.
func footprint(context.Context, *call, none) (result, error) {
	runtime.GC()
	debug.FreeOSMemory() // It collects again, and pools let go at the second time.
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	descriptors, err := os.ReadDir("/dev/fd")
	data := fields{"heapBytes": memory.HeapAlloc, "goroutines": runtime.NumGoroutine(), "descriptors": len(descriptors)}
	return result{Text: indented(data), Data: data}, err
}

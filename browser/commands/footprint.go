package commands

import (
	"context"
	"os"
	"runtime"
)

// footprint is what the soak judges. The heap is what outlives a collection.
func footprint(context.Context, *call, none) (result, error) {
	runtime.GC()
	runtime.GC() // Pools let go at the second.
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	descriptors, err := os.ReadDir("/dev/fd")
	data := fields{"heapBytes": memory.HeapAlloc, "goroutines": runtime.NumGoroutine(), "descriptors": len(descriptors)}
	return result{Text: indented(data), Data: data}, err
}

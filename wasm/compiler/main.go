//go:build js

// Command compiler is the compiler as the page loads it. It defines one JavaScript function,
// genplayCall(method, request), which takes and returns JSON text.
package main

import (
	"runtime/debug"
	"syscall/js"

	"github.com/genplay-dev/genplay/core/panels"
)

// A compilation leaves little alive, so by default the collector would run many times in each.
// The limit makes it work harder again for a large input, since wasm memory never shrinks.
const (
	gcPercent   = 1000
	memoryLimit = 256 << 20
)

// checkKernel and locateValues are set in the whole build alone.
var checkKernel, locateValues func(request []byte) []byte

func main() {
	debug.SetGCPercent(gcPercent)
	debug.SetMemoryLimit(memoryLimit)
	var session panels.Session
	js.Global().Set("genplayCall", js.FuncOf(func(_ js.Value, args []js.Value) any {
		if args[0].String() == "check" && checkKernel != nil {
			return string(checkKernel([]byte(args[1].String())))
		}
		if args[0].String() == "locate" && locateValues != nil {
			return string(locateValues([]byte(args[1].String())))
		}
		return string(session.Call(args[0].String(), []byte(args[1].String())))
	}))
	select {}
}

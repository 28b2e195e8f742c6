//go:build js

// Command runner is the simulator and the zebin reader, which the page loads when it first needs
// them. It defines the same JavaScript function as the compiler does.
package main

import (
	"syscall/js"

	"github.com/genplay-dev/genplay/core/panels/runner"
)

func main() {
	js.Global().Set("genplayCall", js.FuncOf(func(_ js.Value, args []js.Value) any {
		return string(runner.Call(args[0].String(), []byte(args[1].String())))
	}))
	select {}
}

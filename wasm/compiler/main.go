//go:build js

// Command compiler is the compiler as the page loads it. It defines one JavaScript function,
// genplayCall(method, request), which takes and returns JSON text.
package main

import (
	"syscall/js"

	"github.com/genplay-dev/genplay/core/panels"
)

func main() {
	js.Global().Set("genplayCall", js.FuncOf(func(_ js.Value, args []js.Value) any {
		return string(panels.Call(args[0].String(), []byte(args[1].String())))
	}))
	select {}
}

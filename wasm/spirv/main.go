//go:build js

// Command spirv is the front ends for SPIR-V and GLSL, which the page loads when it first needs one. It defines the same
// JavaScript function as the compiler does, whose third argument here is the Glslang of web/src/glsl/glslang.ts.
package main

import (
	"errors"
	"runtime/debug"
	"syscall/js"

	"github.com/genplay-dev/genplay/core/glsl"
	"github.com/genplay-dev/genplay/core/panels/frontend"
)

// As in the compiler, a translation leaves little alive, and by default the collector would run several times in each.
const (
	gcPercent   = 1000
	memoryLimit = 256 << 20
)

func main() {
	debug.SetGCPercent(gcPercent)
	debug.SetMemoryLimit(memoryLimit)
	js.Global().Set("genplayCall", js.FuncOf(func(_ js.Value, args []js.Value) any {
		return string(frontend.Call(args[0].String(), []byte(args[1].String()), glslangOf(args[2])))
	}))
	select {}
}

func glslangOf(function js.Value) glsl.Glslang {
	return func(stage glsl.Stage, text string) ([]byte, string, error) {
		answer := function.Invoke(string(stage), text)
		if answer.IsUndefined() {
			return nil, "", glsl.ErrNoSuchStage
		}
		if failure := answer.Get("failure"); failure.Truthy() {
			return nil, "", errors.New(failure.String())
		}
		binary := make([]byte, answer.Get("binary").Length())
		js.CopyBytesToGo(binary, answer.Get("binary"))
		return binary, answer.Get("log").String(), nil
	}
}

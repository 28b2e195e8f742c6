// Package frontend answers the page's requests to the front ends for SPIR-V and GLSL.
//
// Like the package panels, it is public only so that a wasm module can reach it.
package frontend

import (
	"encoding/json"
	"fmt"
	"time"

	"github.com/genplay-dev/genplay/core/glsl"
	"github.com/genplay-dev/genplay/core/language"
	"github.com/genplay-dev/genplay/core/option"
	"github.com/genplay-dev/genplay/core/spirv"
)

// Contract gathers the JSON that [Call] reads and writes.
type Contract struct {
	Request  request
	Response response
}

// request has Binary for the method "disassemble", Text and Spec for "translate", and all but Binary for "glsl".
type request struct {
	Binary []byte `json:"binary,omitempty"`
	Text   string `json:"text,omitempty"`
	Spec   string `json:"spec,omitempty"`

	ShaderStage string            `json:"shaderStage,omitempty"`
	CLOptions   string            `json:"clOptions,omitempty"`
	Headers     map[string]string `json:"headers,omitempty"`
	// ShowSPIRV asks for the text of what glslang made.
	ShowSPIRV bool `json:"showSPIRV,omitempty"`
}

type response struct {
	spirv.Translation
	// SPIRV is what glslang made.
	SPIRV *language.Intermediate `json:"spirv,omitempty"`
	// Text is that of a binary.
	Text         string  `json:"text,omitempty"`
	Milliseconds float64 `json:"milliseconds"`
}

// Call answers one request. Any failure comes back as a fault. Only the method "glsl" needs glslang.
func Call(method string, requestJSON []byte, glslang glsl.Glslang) []byte {
	start := time.Now()
	reply, err := call(method, requestJSON, glslang)
	if err != nil {
		reply.Fault = &spirv.Fault{Message: err.Error()}
	}
	reply.Milliseconds = float64(time.Since(start)) / float64(time.Millisecond)
	// Strings and numbers always marshal.
	text, _ := json.Marshal(reply)
	return text
}

func call(method string, requestJSON []byte, glslang glsl.Glslang) (reply response, err error) {
	var r request
	if err := json.Unmarshal(requestJSON, &r); err != nil {
		return reply, err
	}
	switch method {
	case "disassemble":
		reply.Text, err = spirv.Disassemble(r.Binary)
	case "translate":
		reply.Translation = spirv.Translate(option.Set{Original: r.Text, Spec: r.Spec})
	case "glsl":
		var made glsl.Translation
		options := option.Set{Original: r.Text, Spec: r.Spec, ShaderStage: r.ShaderStage, CLOptions: r.CLOptions}
		made, err = glsl.Translate(options, glslang, glsl.Headers(r.Headers))
		reply.IR, reply.Fault = made.IR, made.Fault
		if r.ShowSPIRV {
			reply.SPIRV = made.SPIRV()
		}
	default:
		err = fmt.Errorf("there is no method named %q", method)
	}
	return reply, err
}

package core_test

import (
	"fmt"
	"log"

	"github.com/genplay-dev/genplay/core"
)

const fill = `define spir_kernel void @fill(ptr addrspace(1) align 4 %out, i32 %value) {
  %id = call i64 @_Z12get_local_idj(i32 0)
  %at = getelementptr i32, ptr addrspace(1) %out, i64 %id
  store i32 %value, ptr addrspace(1) %at
  ret void
}

declare i64 @_Z12get_local_idj(i32)
`

func ExampleCompile() {
	result, err := core.Compile(fill, core.Options{Target: "skl", SIMD: 16})
	if err != nil {
		log.Fatal(err)
	}
	for _, kernel := range result.Report().Kernels {
		fmt.Printf("%s: SIMD%d, %d instructions\n", kernel.Name, kernel.SIMD, kernel.Instructions)
	}
	// Output: fill: SIMD16, 5 instructions
}

func ExampleResult_Failed() {
	result, err := core.Compile("define spir_kernel void @k() {\n  ret i32 %x\n}", core.Options{})
	if err != nil {
		log.Fatal(err)
	}
	if result.Failed() {
		d := result.Diagnostics[0]
		fmt.Printf("%d:%d: %s\n", d.Line, d.Column, d.Message)
	}
	// Output: 2:11: %x is not defined
}

func ExampleOptimize() {
	const source = "define i32 @f(i32 %x) {\n  %y = mul i32 %x, 8\n  ret i32 %y\n}"
	result, err := core.Optimize(source, []string{"simplify"}, core.Options{})
	if err != nil {
		log.Fatal(err)
	}
	text, err := result.Emit(core.IR)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s", text)
	// Output:
	// define i32 @f(i32 %x) {
	//   %y = shl i32 %x, 3
	//   ret i32 %y
	// }
}

//go:build conformance

package lavapipe_test

import (
	"bytes"
	"encoding/binary"

	"github.com/genplay-dev/genplay/core/internal/spirv"
)

// embeddedModules finds those in a library, which has no names for them, each by its magic number.
// A module ends at an OpFunctionEnd that no other function follows.
func embeddedModules(data []byte) (modules [][]byte) {
	const headerBytes = 20
	magic := []byte{0x03, 0x02, 0x23, 0x07}
	for start := bytes.Index(data, magic); start >= 0; start = bytes.Index(data, magic) {
		data = data[start:]
		end, last := len(magic), spirv.OpNop
		for at := headerBytes; at+4 <= len(data); {
			op, words := spirv.Op(binary.LittleEndian.Uint16(data[at:])), int(binary.LittleEndian.Uint16(data[at+2:]))
			isForeign := at == headerBytes && op != spirv.OpCapability || last == spirv.OpFunctionEnd && op != spirv.OpFunction
			if words == 0 || isForeign {
				break
			}
			at, last = at+4*words, op
			if op == spirv.OpFunctionEnd {
				end = at
			}
		}
		if end > len(magic) {
			modules = append(modules, data[:end])
		}
		data = data[end:]
	}
	return modules
}

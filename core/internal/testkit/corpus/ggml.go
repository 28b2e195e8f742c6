package corpus

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"os"

	"github.com/genplay-dev/genplay/core/internal/spirv"
)

// downloadUnstable leaves the files of a package from Debian unstable in the folder "files". apt gets a state of its own.
const downloadUnstable = `set -e
mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | head -n 1)
echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror unstable main" >sources.list
mkdir -p lists/partial
apt() {
	apt-get -qq -oDir::Etc::SourceList="$PWD/sources.list" -oDir::Etc::SourceParts=- -oDir::State::Lists="$PWD/lists" \
		-oDir::State::Status=/dev/null -oDir::Cache="$PWD" -oAPT::Sandbox::User="$(id -un)" "$@"
}
apt update --error-on=any
apt download "$0"
dpkg-deb --extract ./*.deb files`

// GGMLShaders gives the SPIR-V of the compute shaders of llama.cpp's Vulkan back end, as Debian unstable had it on first use.
// The library has no names for them.
func GGMLShaders() ([][]byte, error) {
	const pkg = "libggml0-backend-vulkan"
	library, err := Remember("apt-get", []byte(pkg), func(work string) error {
		// A failure is not to be remembered as a refusal, since it may be the network's.
		const keep = `mv "$(find files -type f -name 'libggml-vulkan.so*')" ` + Product
		if _, err := Command(work, "sh", "-c", downloadUnstable+"\n"+keep, pkg); err != nil {
			return fmt.Errorf("downloading %s: %s", pkg, err.Error())
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	data, err := os.ReadFile(library)
	if err != nil {
		return nil, err
	}
	return embeddedModules(data), nil
}

// embeddedModules finds each by its magic number. It ends at an OpFunctionEnd that no other function follows.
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
